#include "rules/compile/emitter.hpp"

#include <algorithm>

#include "format.hpp"
#include "rules/vm/lists.hpp"

namespace rondel::detail::lang {

namespace {

using Does = CheckedStatement::Kind;

/// No more quick steps than this call each other in a row.
constexpr std::size_t longestRun = 64;

bool isDouble(const FieldType& type) { return type.kind == FieldType::Kind::float64 && !type.shared; }

/// Empty if it takes an action to store a number there.
std::optional<Into> quickInto(const Member& member) {
  const FieldType& type = *member.type;
  if (member.limit)
    return isDouble(type) && isDouble(*member.limit->type) ? std::optional(Into::limitedReal) : std::nullopt;
  if (isDouble(type)) return member.of == Member::Of::payload ? Into::payload : Into::real;
  return isInt32(type) ? std::optional(Into::integer) : std::nullopt;
}

/// What `value` adds, if it is `target + ...` and the target is a field's list that can grow where it lies.
const Node* appendedBy(const Node& value, const Node& target) {
  const Node& sum = value.kind == Node::Kind::statement ? *value.parts.front() : value;
  if (sum.kind != Node::Kind::action || sum.site->action != joinLists || sum.parts.front() != &target) return nullptr;
  const FieldType& type = *target.member->type;
  const bool grows = (type.shared ? *type.code.opened : type).code.append != nullptr;
  return grows && target.member->of != Member::Of::extra ? sum.parts.back() : nullptr;
}

}  // namespace

bool emit(const Routine& routine, Program& program, const Site& whole, Report& report) {
  try {
    program.plain = Emitter(routine, program, whole, false).instructions();
    program.traced = Emitter(routine, program, whole, true).instructions();
    return true;
  } catch (const Emitter::TooManyCells& error) {
    report.error(error.place,
                 formatted("this holds more than the limit of {} values at once: split it", mostCellsOfOne));
    return false;
  }
}

Emitter::Emitter(const Routine& routine, Program& program, const Site& whole, bool traces)
    : routine_(&routine), program_(&program), whole_(&whole), traces_(traces), place_(routine.place) {}

std::vector<Op> Emitter::instructions() {
  if (!routine_->isRule) takeCell();
  for (const Local* parameter : routine_->parameters) parameter->cell = takeCell();
  firstSibling_ = free_;
  while (free_ - firstSibling_ < std::min(routine_->siblings.size(), mostSiblings)) takeCell();

  for (const CheckedStatement& one : routine_->body) statement(one);
  land(end_);
  if (routine_->isRule) {
    add({finish});
  } else {
    giveBack(routine_->result != nullptr ? push(*routine_->result) : resultCell);
  }
  for (auto op = ops_.rbegin(); op != ops_.rend(); ++op) {
    if (op->run == &jump && (&*op)[op->jump].run == &finish) op->run = finish;
  }
  program_->cells = std::max(program_->cells, cells_);
  if (routine_->isRule && cells_ > stackCells) {
    Site& site = siteLike(*whole_, nullptr);
    site.step = moveToArena;
    site.number = cells_;
    ops_.insert(ops_.begin(), {.run = handOver, .site = &site});
  }
  ops_.shrink_to_fit();
  return std::move(ops_);
}

void Emitter::giveBack(std::uint32_t result) {
  Site& site = siteLike(*whole_, nullptr);
  site.step = lang::giveBack;
  add({.run = handOver, .a = {result}, .site = &site});
}

Op& Emitter::add(Op op) {
  last_.reset();
  if (ops_.size() % longestRun == longestRun - 1) ops_.push_back({unwind});
  return ops_.emplace_back(op);
}

std::uint32_t Emitter::takeCell() {
  // The traced code needs a few more, and must not be refused where the plain is not.
  if (free_ >= mostCellsOfOne && !traces_) throw TooManyCells{place_};
  cells_ = std::max<std::size_t>(cells_, free_ + 1);
  return free_++;
}

Site& Emitter::siteLike(const Site& site, Action action) {
  Site& made = program_->sites.emplace_front(Site{site.where, site.owner, site.loop, lang::perform, action});
  made.isInFunction = site.isInFunction;
  return made;
}

void Emitter::perform(const Site& site, std::uint32_t first, std::uint32_t count, std::uint32_t into) {
  free_ = into;
  add({.run = handOver, .a = {first, count}, .into = {takeCell()}, .site = &site});
}

void Emitter::jumpTo(Label& label, Op op) {
  add(op);
  label.jumps.push_back(ops_.size() - 1);
  label.located &= located_;
  if (op.run == &jump) located_ = ~Located{0};  // What comes next is reached only by other jumps.
}

void Emitter::land(Label& label) {
  if (label.jumps.empty()) return;
  last_.reset();
  for (const std::size_t from : label.jumps) ops_[from].jump = static_cast<std::int32_t>(ops_.size() - from);
  // Or jumps could pass by each instruction that unwinds.
  if (label.jumps.front() / longestRun != ops_.size() / longestRun) ops_.push_back({unwind});
  located_ &= label.located;
}

void Emitter::block(const std::vector<CheckedStatement>& statements) {
  const std::uint32_t outer = free_;
  for (const CheckedStatement& one : statements) statement(one);
  free_ = outer;
}

void Emitter::statement(const CheckedStatement& statement) {
  place_ = statement.place;
  const std::uint32_t outer = free_;
  switch (statement.kind) {
    case Does::declare:
      statement.local->cell = push(*statement.value);
      return;
    case Does::evaluate:
      value(*statement.value);
      break;
    case Does::setLocal: {
      const Operand result = value(*statement.value);
      if (last_ && result.from == From::cell && result.address.cell == outer) {
        ops_.back().into.cell = statement.local->cell;
        last_.reset();
      } else {
        copy(result, statement.local->cell);
      }
      break;
    }
    case Does::setField:
      setField(statement, *statement.value);
      break;
    case Does::block:
      block(statement.body);
      break;
    case Does::branch:
      branch(statement);
      break;
    case Does::forLoop:
      push(*statement.value);
      loop(*statement.site, statement.local, statement.effects.changes, statement.freesEachTurn, [&] {
        if (traces_) this->statement({.place = statement.place, .value = statement.target});
        block(statement.body);
      });
      break;
    case Does::whileLoop:
      takeCell();
      loop(*statement.site, nullptr, statement.effects.changes, statement.freesEachTurn, [&] {
        test(*statement.value, false, *loops_.back().exit);
        block(statement.body);
      });
      break;
    case Does::breakOut:
      jumpTo(*loops_.back().exit, {jump});
      break;
    case Does::continueOn:
      jumpTo(*loops_.back().next, {jump});
      break;
    case Does::giveBack:
      if (statement.value != nullptr) giveBack(push(*statement.value));
      if (statement.value == nullptr) jumpTo(end_, {jump});
  }
  free_ = outer;
}

void Emitter::branch(const CheckedStatement& statement) {
  Label end;
  for (const CheckedStatement& arm : statement.body) {
    Label next;
    place_ = arm.place;
    test(*arm.value, false, next);
    block(arm.body);
    if (&arm != &statement.body.back() || !statement.otherwise.empty()) jumpTo(end, {jump});
    land(next);
  }
  block(statement.otherwise);
  land(end);
}

void Emitter::choose(const Node& choice, const std::function<void(const Node&)>& outcome) {
  const std::uint32_t outer = free_;
  Label end;
  for (std::size_t index = 0; index + 1 < choice.parts.size(); index += 2) {
    Label next;
    test(*choice.parts[index], false, next);
    outcome(*choice.parts[index + 1]);
    free_ = outer;
    jumpTo(end, {jump});
    land(next);
  }
  outcome(*choice.parts.back());
  land(end);
}

void Emitter::setByAction(const CheckedStatement& statement, const Node& node) {
  const std::uint32_t first = free_;
  for (const Node* part : statement.target->parts) push(*part);
  // An explanation shows the whole list, so only the plain code can do without it.
  const Node* added = traces_ ? nullptr : appendedBy(node, *statement.target);
  push(added != nullptr ? *added : node);
  if (added == nullptr) return perform(*statement.site, first, free_ - first, first);
  Site& appending = siteLike(*statement.site, appendToMember);
  appending.detail = statement.site->detail;
  perform(appending, first, free_ - first, first);
}

void Emitter::setField(const CheckedStatement& statement, const Node& node) {
  const Node& target = *statement.target;
  const auto& member = statement.site->get<Member>();
  const bool isQuick = isNear(member) && !member.limited && !member.field.tellsChanges();
  const std::optional<Into> into = isQuick ? quickInto(member) : std::nullopt;
  const QuickStep store = isQuick ? memberStore(*member.type) : nullptr;
  if (!into && store == nullptr) return setByAction(statement, node);
  if (node.kind == Node::Kind::statement && !traces_) return setField(statement, *node.parts.front());
  if (node.kind == Node::Kind::choice) return choose(node, [&](const Node& outcome) { setField(statement, outcome); });

  // The component is found first where it can be, so that a calculation is the last instruction before the store.
  Operand result = node.effects.changes ? Operand{From::cell, {push(node)}} : Operand{};
  const std::uint32_t spare = free_;
  const Operand owner = value(*target.parts.front());
  const Address field{objectOf(target, owner, spare), static_cast<std::uint32_t>(member.offset)};
  last_.reset();
  // `x += 1` is one instruction, which sees for itself whether it must go to a base.
  const bool combines =
      into && !node.effects.changes && node.kind == Node::Kind::calculation && node.parts.front() == &target;
  combined_ = combines ? &target : nullptr;
  if (!node.effects.changes) result = into ? value(node) : Operand{From::cell, {push(node)}};
  Op& op = into ? setNumber(member, *into, field, result) : add({.run = store, .a = result.address, .into = field});
  if (combines) op.jump = static_cast<std::int32_t>(node.calculation);
  if (!into && member.of == Member::Of::payload) return;
  Site& site = siteLike(op.site != nullptr ? *op.site : *statement.site, nullptr);
  site.assignment = statement.site;
  if (owner.from == From::cell) site.number = 1 + (member.of == Member::Of::entity ? owner.address.cell : selfCell);
  if (member.of == Member::Of::payload) site.number = 0;
  op.site = &site;
}

Op& Emitter::setNumber(const Member& member, Into into, Address field, Operand value) {
  const bool isFresh = last_ && value.from == From::cell && value.address.cell == ops_.back().into.cell;
  const Redirectable calculated = isFresh ? *last_ : Redirectable{Calculation::copy, value.from, value.from};
  Op& op = isFresh ? ops_.back() : add({.a = value.address});
  last_.reset();
  const bool isInteger = into == Into::integer;
  op.run = calculation(calculated.how, calculated.a, calculated.b, into);
  op.into = field;
  op.min = std::max(member.field.min, isInteger ? INT32_MIN : std::numeric_limits<double>::lowest());
  op.max = std::min(member.field.max, isInteger ? INT32_MAX : std::numeric_limits<double>::max());
  if (member.limit) op.limit = static_cast<std::uint32_t>(member.offset - member.field.offset + member.limit->offset);
  return op;
}

}  // namespace rondel::detail::lang
