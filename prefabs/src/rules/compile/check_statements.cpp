#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <utility>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "rules/vm/lists.hpp"
#include "text/unicode.hpp"

namespace rondel::detail::lang {

namespace {

using Does = CheckedStatement::Kind;

bool isLoop(Json object) {
  for (const Json member : object) {  // NOLINT(readability-use-anyofallof): a Json is no standard range.
    if (folded(member.key()) == "for" || folded(member.key()) == "in") return true;
  }
  return false;
}

Span spanOf(const Expression& expression) { return {expression.outerBegin, expression.outerEnd}; }

/// Makes `x -= a + b` read as `x - (a + b)`.
std::vector<Wording::Hole> asOperator(const Statement& statement) {
  const Expression& value = statement.value;
  std::vector<Wording::Hole> holes{{{statement.sign.offset + 1, statement.sign.end}, ""}};
  const bool hasOperators = value.kind == Expression::Kind::chain || value.kind == Expression::Kind::choice;
  if (hasOperators && value.begin == value.outerBegin)
    holes.insert(holes.end(), {{{value.begin, value.begin}, "("}, {{value.end, value.end}, ")"}});
  return holes;
}

}  // namespace

void Checker::block(Json statements, Statements& into) {
  const auto one = [&](Json item) {
    if (item.isText()) {
      attempt(item, [&] { into.emplace_back(statement(parseStatement(item.text()))).place = item.place(); });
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

void Checker::scoped(Json statements, Statements& into) {
  const std::size_t outer = scope_.size();
  block(statements, into);
  scope_.resize(outer);
}

Node* Checker::condition(Json text, std::string_view lead) {
  Node* test = nullptr;
  if (!reader_.text(text, "a condition")) return test;
  attempt(text, [&] {
    Node* flag = valueOf(parseExpression(text.text()), Kind::flag, "a condition");
    test = explained(flag, std::string(lead), {0, source_->size()},
                     lead.empty() ? Wording::Form::withResult : Wording::Form::condition);
  });
  return test;
}

void Checker::branch(Json test, Json then, Json otherwise, Statements& into) {
  CheckedStatement made{test ? Does::branch : Does::block, test ? test.place() : routine_.place,
                        condition(test, "if ")};
  if (otherwise && !test) reader_.report().error(otherwise.keyPlace(), R"("else" needs an "if" beside it)");
  scoped(then, made.body);
  scoped(otherwise, made.otherwise);
  into.push_back(std::move(made));
}

void Checker::loop(Json object, Statements& into) {
  const auto [name, list, body, test, doc] = reader_.keys(object, "a loop", "for", "in", "do", "if", "doc");
  if (test)
    reader_.report().error(test.keyPlace(), R"(put the "if" inside "do", or in the list: [x for x in xs if ...])");
  if (!name || !list || !body) {
    reader_.report().error(object.place(), R"(a loop needs "for", "in" and "do": {"for": "x", "in": "xs", "do": ...})");
    return;
  }
  if (!reader_.text(name, "\"for\"") || !reader_.text(list, "\"in\"")) return;

  CheckedStatement made{Does::loop, object.place()};
  TypeRef itemType;
  attempt(list, [&] {
    Node* items = source(parseExpression(list.text()));
    itemType = known(items->type).item;
    made.value =
        explained(items, formatted("for {} in ", name.text()), {0, source_->size()}, Wording::Form::withResult);
  });
  Site* site = siteAt(object.place());
  site->loop = site;
  site->step = nextTurn;
  loops_.push_back({site});
  const std::size_t outer = scope_.size();
  attempt(name, [&] {
    requireOwnName({Token::Kind::name, 0, std::string(name.text())}, "a loop");
    Local& item = declare(std::string(name.text()), itemType);
    made.local = &item;
    if (itemType) made.target = explained(read(item), "", {0, source_->size()}, Wording::Form::withResult);
  });

  const std::size_t costBefore = cost_;
  const Effects effectsBefore = std::exchange(effects_, {});
  block(body, made.body);
  made.effects = effects_;
  effects_ |= effectsBefore;
  site->number = cost_ - costBefore + 1;
  made.site = site;
  made.freesEachTurn = !loops_.back().keepsWhatItMakes;
  scope_.resize(outer);
  loops_.pop_back();
  into.push_back(std::move(made));
}

CheckedStatement Checker::statement(const Statement& statement) {
  if (statement.declares) return let(statement);
  if (statement.target) return assignment(statement);
  const Expression& work = statement.value;
  if (work.kind == Expression::Kind::leaf && work.token.kind == Token::Kind::name && work.token.text == "break") {
    if (loops_.empty()) fail(work.token, R"(break is for the inside of a loop: {"for": ..., "in": ..., "do": ...})");
    return {Does::leave};
  }
  if (work.kind == Expression::Kind::leaf && work.token.text == "continue")
    fail(work.token, R"(there is no continue: put the rest of the loop under an "if")");
  if (work.kind != Expression::Kind::call)
    fail(work.token, "this does nothing: a statement assigns with =, or calls something such as stop()");
  Node* called = call(work, true);
  called->span = {work.begin, work.end};
  if (!called->effects.changes && known(called->type).kind != Kind::nothing)
    fail(work.token, formatted("nothing is done with what {} gives: assign it", work.token.text));
  return {.value = called};
}

void Checker::requireOwnName(const Token& name, std::string_view who) {
  if (std::ranges::count(reservedWords, name.text) != 0)
    fail(name, formatted("{} needs a name of your own, and {} is a word of the language", who, quote(name.text)));
  if (name.kind != Token::Kind::name || !isName(name.text)) fail(name, formatted("{} needs a name of your own", who));
}

CheckedStatement Checker::let(const Statement& statement) {
  const Expression& target = statement.target.value();
  requireOwnName(target.kind == Expression::Kind::leaf ? target.token : Token{.offset = target.token.offset}, "let");
  try {
    Node* initial = value(statement.value);
    return {.kind = Does::declare,
            .value = explained(initial, target.token.text + " = ", spanOf(statement.value), Wording::Form::withResult),
            .local = &declare(target.token.text, initial->type)};
  } catch (const Mistake&) {
    declare(target.token.text, nullptr);
    throw;
  }
}

void Checker::hold(Node*& part, Statements& into) {
  if (part->kind == Node::Kind::constant || part->kind == Node::Kind::local) {
    part->shown = Node::Shown::asWritten;
    return;
  }
  Local& held = locals_.emplace_back(Local{.type = part->type});
  into.push_back({.kind = Does::declare, .place = text_.place(), .value = part, .local = &held});
  const Span span = part->span;
  part = read(held);
  part->span = span;
}

Node* Checker::assignedValue(const Statement& statement, Node* target, Statements& before) {
  const Expression& written = statement.target.value();
  const std::string shownTarget = source_->substr(written.outerBegin, written.outerEnd - written.outerBegin);
  const Token& sign = statement.sign;
  const bool combines = sign.text != "=";
  if (combines) target = opened(sign, target);
  if (sign.text == "-=" && known(target->type).kind == Kind::list)
    fail(sign, "to take items out of a list, assign it those that stay: xs = [x for x in xs if x != item]");
  if (combines && (sign.text != "+=" || known(target->type).kind != Kind::list))
    require(target, simple(Kind::number), written.token, formatted("what {} changes", sign.text));

  Node* result = valueOf(statement.value, target->type, shownTarget.size() < 80 ? shownTarget : "this");
  checkWords(statement.value, target->origin, true);
  // The old value is read after the new one has been worked out, which may change it.
  if (result->effects.changes && (combines || target->isItem)) {
    hold(result, before);
    result->shown = Node::Shown::asValue;
  }
  if (!combines) return explained(result, shownTarget + " = ", spanOf(statement.value), Wording::Form::withResult);
  target->shown = Node::Shown::asValue;
  const Token operation{Token::Kind::sign, sign.offset, sign.text.substr(0, 1)};
  return explained(binary(operation, target, result), shownTarget + " = ",
                   {written.outerBegin, statement.value.outerEnd}, Wording::Form::withResult, asOperator(statement));
}

void Checker::requireAssignable(const Node& root, const Token& start) {
  if (root.kind != Node::Kind::field && (root.kind != Node::Kind::local || !root.local->isAssignable))
    fail(start, "only a field, an event's value or a let can be assigned, or an item of one");
  if (root.kind == Node::Kind::field && root.site->number != readValue)
    fail(start, "a function's result cannot be assigned");
}

CheckedStatement Checker::assignment(const Statement& statement) {
  const Token& start = statement.target.value().token;
  const std::size_t readsBefore = touches_.reads.size();
  Node* target = anyValue(*statement.target);
  std::vector<Node*> items;
  Node* root = target;
  for (; root->isItem; root = root->parts.front()) items.push_back(root);
  requireAssignable(*root, start);
  if (statement.sign.text == "=" && root->kind == Node::Kind::field && touches_.reads.size() > readsBefore &&
      touches_.reads.back() == root->path) {
    touches_.reads.pop_back();
  }

  CheckedStatement all{Does::block};
  for (Node*& part : root->parts) hold(part, all.body);
  for (auto item = items.rbegin(); item != items.rend(); ++item) {
    if ((*item)->parts.size() > 1) hold((*item)->parts.back(), all.body);
  }
  // Opening an optional to read it must not change the way to write it.
  const std::shared_ptr<const Member> written = root->member ? std::make_shared<const Member>(*root->member) : nullptr;
  const TypeRef type = target->type;
  Node* result = assignedValue(statement, target, all.body);
  if (!unify(result->type, type)) result = row(start, type, {result});
  for (Node* item : items) {
    const bool isOwn = item == items.back() && root->kind == Node::Kind::local && item->parts.size() > 1;
    std::vector<Node*> arguments = item->parts;
    arguments.push_back(result);
    result = action(start, isOwn ? withOwnItem : withItem, item->parts.front()->type, std::move(arguments));
    result->site->number = item->site->number;
    if (isOwn) root->local->isEditedInPlace = true;
  }

  CheckedStatement set{.kind = Does::setLocal, .place = text_.place(), .value = result, .local = root->local};
  if (root->kind == Node::Kind::field) {
    Site* site = siteAt(placeOf(start));
    site->action = writeMember;
    site->detail = written->hops.size() != root->member->hops.size() ? written : root->member;
    root->site->number = readToAssign;
    root->member->movesValue = root->member->limit && (statement.sign.text == "+=" || statement.sign.text == "-=");
    set = {.kind = Does::setField, .place = text_.place(), .value = result, .target = root, .site = site};
    effects_.changes = true;
    touches_.writes.emplace_back(root->path);
  } else if (!known(root->type).isPlain()) {
    for (std::size_t index = root->local->loops; index < loops_.size(); ++index) loops_[index].keepsWhatItMakes = true;
  }
  all.body.push_back(std::move(set));
  return all;
}

}  // namespace rondel::detail::lang
