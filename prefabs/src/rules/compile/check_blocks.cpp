// Blocks, branches and loops, as objects of JSON and as text.

#include <algorithm>
#include <utility>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "text/unicode.hpp"

namespace rondel::detail::lang {

namespace {

bool isLoop(Json object) {
  for (const Json member : object) {  // NOLINT(readability-use-anyofallof): a Json is no standard range.
    if (folded(member.key()) == "for" || folded(member.key()) == "in") return true;
  }
  return false;
}

}  // namespace

template <class Block>
Checker::Statements Checker::scoped(const Block& statements) {
  const std::size_t outer = scope_.size();
  Statements checked;
  block(statements, checked);
  scope_.resize(outer);
  return checked;
}

void Checker::block(Json statements, Statements& into) {
  const auto one = [&](Json item) {
    if (item.isText()) {
      enter(item);
      Code code = parseCode(item.text(), writtenIn(item), context_.registry->hasFunction("return"));
      for (Mistake& mistake : code.mistakes) report(std::move(mistake));
      assigned_ = std::move(code.assigned);
      block(code.statements, into);
    } else if (!item.isObject()) {
      reader_.mismatch(item, "a statement", R"(text, or an object with "if" or "for", and "do")");
    } else if (isLoop(item)) {
      loop(item, into);
    } else {
      const auto [test, then, otherwise, doc] = reader_.keys(item, "a nested statement", "if", "do", "else", "doc");
      if (!then && !otherwise) reader_.report().error(item.place(), "this needs \"do\"");
      branch(test, then, otherwise, into);
    }
  };
  if (statements && statements.isList()) {
    for (const Json item : statements) one(item);
  } else if (statements) {
    one(statements);
  }
}

void Checker::block(const std::vector<Statement>& statements, Statements& into) {
  using Written = Statement::Kind;
  for (const Statement& written : statements) {
    const Place place = place_ = placeOf(written.start);
    // One with a mistake that may be a return counts as one, so that its function is not blamed too.
    const bool mayReturn = written.kind == Written::giveBack || (written.isBroken && written.kind != Written::let);
    CheckedStatement made{mayReturn ? CheckedStatement::Kind::giveBack : CheckedStatement::Kind::block};
    if (written.kind == Written::branch && !written.isBroken) {
      made = branch(written);
    } else if (written.kind == Written::forLoop || written.kind == Written::whileLoop) {
      made = loop(written);
    } else if (!written.isBroken) {
      attempt([&] { made = statement(written); });
    } else if (written.name.kind == Token::Kind::name) {
      declare(written.name, nullptr);
    }
    reachCursor(written);
    into.emplace_back(std::move(made)).place = place;
  }
}

Node* Checker::condition(const Expression& written, std::string_view lead) {
  return explained(valueOf(written, Kind::flag, "a condition"), std::string(lead), spanOf(written),
                   lead.empty() ? Wording::Form::withResult : Wording::Form::condition);
}

Node* Checker::condition(Json text, std::string_view lead) {
  Node* test = nullptr;
  if (reader_.text(text, "a condition"))
    attempt(text, [&](const Expression& written) { test = condition(written, lead); });
  return test;
}

void Checker::branch(Json test, Json then, Json otherwise, Statements& into) {
  CheckedStatement arm{CheckedStatement::Kind::block, test ? test.place() : routine_.place, condition(test, "if ")};
  if (otherwise && !test) reader_.report().error(otherwise.keyPlace(), R"("else" needs an "if" beside it)");
  arm.body = scoped(then);
  CheckedStatement made{test ? CheckedStatement::Kind::branch : CheckedStatement::Kind::block, arm.place};
  made.body.push_back(std::move(arm));
  made.otherwise = scoped(otherwise);
  into.push_back(std::move(made));
}

CheckedStatement Checker::branch(const Statement& statement) {
  CheckedStatement made{CheckedStatement::Kind::branch};
  for (const Statement& written : statement.body) {
    CheckedStatement arm{CheckedStatement::Kind::block, placeOf(written.start)};
    if (!written.isBroken) attempt([&] { arm.value = condition(written.value, "if "); });
    arm.body = scoped(written.body);
    made.body.push_back(std::move(arm));
  }
  made.otherwise = scoped(statement.otherwise);
  return made;
}

CheckedStatement Checker::looped(CheckedStatement loop, const std::function<void(CheckedStatement&)>& inside) {
  const bool isWhile = loop.kind == CheckedStatement::Kind::whileLoop;
  Site* site = siteAt(loop.place);
  site->loop = site;
  site->step = isWhile ? nextRound : nextTurn;
  loops_.push_back({site});
  const std::size_t outer = scope_.size();
  const std::size_t costBefore = cost_;
  const Effects effectsBefore = std::exchange(effects_, {});
  inside(loop);
  loop.effects = effects_;
  effects_ |= effectsBefore;
  site->number = cost_ - costBefore + 1;
  loop.site = site;
  loop.freesEachTurn = !loops_.back().keepsWhatItMakes;
  const Node* test = isWhile && loop.value != nullptr ? loop.value->parts.front() : nullptr;
  const bool alwaysHolds = test == nullptr || (test->kind == Node::Kind::constant && test->constant.flag());
  loop.isEndless = isWhile && alwaysHolds && !loops_.back().hasBreak;
  scope_.resize(outer);
  loops_.pop_back();
  return loop;
}

Node* Checker::loopSource(const Expression& list, std::string_view name) {
  return explained(source(list), formatted("for {} in ", name), spanOf(list), Wording::Form::withResult);
}

void Checker::declareItem(const Token& name, CheckedStatement& loop) {
  requireOwnName(name, "a loop");
  Local& item = declare(name, loop.value != nullptr ? known(loop.value->type).item : nullptr);
  loop.local = &item;
  if (loop.value == nullptr) return;
  if (!assigned_.contains(name.text)) item.origin = namedChoicesOf(loop.value->parts.front());
  loop.target = explained(read(item), "", {name.offset, name.end}, Wording::Form::withResult);
}

void Checker::loop(Json object, Statements& into) {
  const auto keys = reader_.keys(object, "a loop", "for", "in", "do", "if", "doc");
  const Json name = keys[0];
  const Json list = keys[1];
  const Json body = keys[2];
  if (const Json test = keys[3])
    reader_.report().error(test.keyPlace(), R"(put the "if" inside "do", or in the list: [x for x in xs if ...])");
  if (!name || !list || !body) {
    reader_.report().error(object.place(), R"(a loop needs "for", "in" and "do": {"for": "x", "in": "xs", "do": ...})");
    return;
  }
  if (!reader_.text(name, "\"for\"") || !reader_.text(list, "\"in\"")) return;

  CheckedStatement made{CheckedStatement::Kind::forLoop, object.place()};
  attempt(list, [&](const Expression& written) { made.value = loopSource(written, name.text()); });
  into.push_back(looped(std::move(made), [&](CheckedStatement& open) {
    enter(name);
    attempt([&] { declareItem({Token::Kind::name, 0, std::string(name.text()), 0, name.text().size()}, open); });
    block(body, open.body);
  }));
}

CheckedStatement Checker::loop(const Statement& statement) {
  const bool isWhile = statement.kind == Statement::Kind::whileLoop;
  CheckedStatement made{isWhile ? CheckedStatement::Kind::whileLoop : CheckedStatement::Kind::forLoop, place_};
  if (!isWhile && !statement.isBroken) attempt([&] { made.value = loopSource(statement.value, statement.name.text); });
  return looped(std::move(made), [&](CheckedStatement& open) {
    if (isWhile && !statement.isBroken) attempt([&] { open.value = condition(statement.value, "while "); });
    if (statement.name.kind == Token::Kind::name) attempt([&] { declareItem(statement.name, open); });
    // With no name for the item, each use of it would be blamed.
    if (isWhile || statement.name.kind == Token::Kind::name) block(statement.body, open.body);
  });
}

bool Checker::alwaysReturns(const Statements& statements) {
  return std::ranges::any_of(statements, [](const CheckedStatement& one) {
    using enum CheckedStatement::Kind;
    const auto armReturns = [](const CheckedStatement& arm) { return alwaysReturns(arm.body); };
    return one.kind == giveBack || one.isEndless || (one.kind == CheckedStatement::Kind::block && armReturns(one)) ||
           (one.kind == CheckedStatement::Kind::branch && std::ranges::all_of(one.body, armReturns) &&
            alwaysReturns(one.otherwise));
  });
}

}  // namespace rondel::detail::lang
