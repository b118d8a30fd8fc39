#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <utility>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "rules/vm/lists.hpp"

namespace rondel::detail::lang {

namespace {

using Does = CheckedStatement::Kind;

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

CheckedStatement Checker::statement(const Statement& statement) {
  if (statement.kind == Statement::Kind::let) return let(statement);
  if (statement.kind == Statement::Kind::assignment) return assignment(statement);
  if (statement.kind == Statement::Kind::giveBack)
    return {.kind = Does::giveBack,
            .value = returned(statement.start, statement.hasValue ? &statement.value : nullptr)};
  if (statement.kind != Statement::Kind::evaluate) {
    if (loops_.empty()) fail(statement.start, formatted("{} is for the inside of a loop", statement.start.text));
    if (statement.kind == Statement::Kind::continueOn) return {Does::continueOn};
    loops_.back().hasBreak = true;
    return {Does::breakOut};
  }
  const Expression& work = statement.value;
  if (work.kind != Expression::Kind::call)
    fail(work.token, "this does nothing: a statement assigns with =, or calls something such as stop()");
  Node* called = call(work, true);
  called->span = {work.begin, work.end};
  const bool callsBroken = called->kind == Node::Kind::call && called->site->get<Program>().plain.empty();
  if (!called->effects.changes && !callsBroken && known(called->type).kind != Kind::nothing)
    fail(work.token, formatted("nothing is done with what {} gives: assign it", work.token.text));
  return {.value = called};
}

void Checker::requireOwnName(const Token& name, std::string_view who) {
  if (std::ranges::count(reservedWords, name.text) != 0)
    fail(name, formatted("{} needs a name of your own, and {} is a word of the language", who, quote(name.text)));
  if (name.kind != Token::Kind::name || !isName(name.text)) fail(name, formatted("{} needs a name of your own", who));
}

CheckedStatement Checker::let(const Statement& statement) {
  const std::string& name = statement.name.text;
  requireOwnName(statement.name, "let");
  try {
    Node* initial = value(statement.value);
    Local& local = declare(statement.name, initial->type);
    if (!assigned_.contains(name)) local.origin = namedChoicesOf(initial);
    return {.kind = Does::declare,
            .value = explained(initial, name + " = ", spanOf(statement.value), Wording::Form::withResult),
            .local = &local};
  } catch (const Mistake&) {
    declare(statement.name, nullptr);
    throw;
  }
}

Node* Checker::returned(const Token& word, const Expression* written) {
  if (function_ == nullptr && written != nullptr) fail(word, "only a function returns a value: write return alone");
  if (!returnsValue_) returnsValue_ = written != nullptr;
  if (returnsValue_ != (written != nullptr))
    fail(word, written != nullptr ? "this function returns no value elsewhere, so it cannot here"
                                  : "this function returns a value elsewhere, so this return needs one too");
  if (written == nullptr) return nullptr;
  TypeRef& type = function_->result;
  Node* result = type ? valueOf(*written, type, "this result, like the first,") : value(*written);
  type = result->type;
  return explained(result, "", spanOf(*written), Wording::Form::withResult);
}

void Checker::hold(Node*& part, Statements& into) {
  if (part->kind == Node::Kind::constant || part->kind == Node::Kind::local) {
    part->shown = Node::Shown::asWritten;
    return;
  }
  Local& held = locals_.emplace_back(Local{.type = part->type});
  into.push_back({.kind = Does::declare, .place = place_, .value = part, .local = &held});
  const Span span = part->span;
  part = read(held);
  part->span = span;
}

Node* Checker::assignedValue(const Statement& statement, Node* target, Statements& before) {
  const Expression& written = statement.target;
  const std::string shownTarget = source_->substr(written.outerBegin, written.outerEnd - written.outerBegin);
  const Token& sign = statement.sign;
  const bool combines = sign.text != "=";
  if (combines) target = opened(sign, target);
  if (sign.text == "-=" && known(target->type).kind == Kind::list)
    fail(sign, "to take items out of a list, assign it those that stay: xs = [x for x in xs if x != item]");
  const bool joinsText = sign.text == "+=" && known(target->type).kind == Kind::text;
  if (combines && !joinsText && (sign.text != "+=" || known(target->type).kind != Kind::list))
    require(target, simple(Kind::number), written.token, formatted("what {} changes", sign.text));

  Node* result = joinsText ? value(statement.value)
                           : valueOf(statement.value, target->type, shownTarget.size() < 80 ? shownTarget : "this");
  if (!joinsText) checkWords(statement.value, target->origin, true);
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
  const Token& start = statement.target.token;
  const std::size_t readsBefore = touches_.reads.size();
  Node* target = anyValue(statement.target);
  std::vector<Node*> items;
  Node* root = target;
  for (; root->isItem; root = root->parts.front()) items.push_back(root);
  requireAssignable(*root, start);
  if (root->kind == Node::Kind::local && !root->local->isParameter) target->origin = root->local->origin = nullptr;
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

  CheckedStatement set{.kind = Does::setLocal, .place = place_, .value = result, .local = root->local};
  if (root->kind == Node::Kind::field) {
    Site* site = siteAt(placeOf(start));
    site->action = writeMember;
    site->detail = written->hops.size() != root->member->hops.size() ? written : root->member;
    root->site->number = readToAssign;
    root->member->movesValue = root->member->limit && (statement.sign.text == "+=" || statement.sign.text == "-=");
    set = {.kind = Does::setField, .place = place_, .value = result, .target = root, .site = site};
    effects_.changes = true;
    touches_.writes.emplace_back(root->path);
  } else if (!known(root->type).isPlain()) {
    for (std::size_t index = root->local->loops; index < loops_.size(); ++index) loops_[index].keepsWhatItMakes = true;
  }
  all.body.push_back(std::move(set));
  return all;
}

}  // namespace rondel::detail::lang
