#include <algorithm>
#include <bit>
#include <utility>

#include "rules/compile/emitter.hpp"
#include "rules/vm/lists.hpp"
#include "rules/vm/text.hpp"

namespace rondel::detail::lang {

namespace {

using NodeKind = Node::Kind;

Address bitsOf(Cell constant) { return std::bit_cast<Address>(constant); }

/// Whether its first part is worked out first, whatever that gives.
bool startsWithPart(const Node& node) {
  return !node.parts.empty() &&
         ((node.kind >= NodeKind::field && node.kind <= NodeKind::action) || node.kind == NodeKind::statement);
}

bool readsBase(const Node& field) {
  return field.member->of != Member::Of::payload &&
         (field.site->number == readBase || field.site->number == readToAssign);
}

/// Whether an instruction can read it where it lies.
bool isReadInPlace(const FieldType& type) {
  using enum FieldType::Kind;
  return type.kind == float64 || type.kind == boolean || type.kind == symbol || type.kind == entity || isInt32(type);
}

}  // namespace

Emitter::Operand Emitter::value(const Node& node) {
  const std::uint32_t cell = free_;
  std::vector<std::pair<const Node*, WordingPtr>> way;
  for (const Node* next = &node; next != nullptr; next = startsWithPart(*next) ? next->parts.front() : nullptr)
    way.emplace_back(next, enter(*next));
  Operand result;
  for (auto step = way.rbegin(); step != way.rend(); ++step) {
    const Node& current = *step->first;
    result = step == way.rbegin() ? start(current) : apply(current, result, cell);
    result = leave(current, std::move(step->second), result, cell);
    free_ = cell;
    if (result.from != From::constant && result.address.cell == cell) takeCell();
  }
  return result;
}

std::uint32_t Emitter::push(const Node& node) {
  const std::uint32_t cell = free_;
  return settle(value(node), cell).address.cell;
}

void Emitter::copy(Operand value, std::uint32_t cell) {
  if (value.from == From::cell && value.address.cell == cell) return;
  if (value.from == From::member && value.type == &fieldType<Text>) {
    Label isWord;
    jumpTo(isWord, {.run = loadText, .a = value.address, .into = {cell}});
    add({.run = handOver, .a = {cell, 1}, .into = {cell}, .site = &siteLike(*whole_, copyText)});
    return land(isWord);
  }
  const QuickStep run = value.from >= From::member ? memberLoad(*value.type)
                                                   : calculation(Calculation::copy, value.from, value.from, Into::cell);
  add({.run = run, .a = value.address, .into = {cell}});
}

Emitter::Operand Emitter::settle(Operand value, std::uint32_t cell) {
  free_ = cell;
  copy(value, takeCell());
  return {From::cell, {cell}};
}

Emitter::Operand Emitter::start(const Node& node) {
  const std::uint32_t cell = free_;
  Label isFalse;
  switch (node.kind) {
    case NodeKind::constant:
      return {From::constant, bitsOf(node.constant)};
    case NodeKind::local:
      if (!node.local->isEditedInPlace || node.peeks) return {From::cell, {node.local->cell}};
      perform(siteLike(*whole_, share), node.local->cell, 1, cell);
      break;
    case NodeKind::all:
    case NodeKind::any:
      test(node, false, isFalse);
      return flagUnless(isFalse, cell);
    case NodeKind::choice:
      choose(node, [&](const Node& outcome) { push(outcome); });
      break;
    case NodeKind::comprehension:
      comprehension(node);
      break;
    case NodeKind::call:
      takeCell();
      for (const Node* argument : node.parts) push(*argument);
      explainEarly(node);
      cells_ = std::max(cells_, cell + node.site->get<Program>().cells);
      add({.run = handOver,
           .b = {traces_ && (comprehensions_ == 0 || node.isDice || node.effects.changes) ? 1U : 0U},
           .into = {cell},
           .site = node.site});
      break;
    default:
      explainEarly(node);
      perform(*node.site, cell, 0, cell);
  }
  if (node.effects.changes) located_ = 0;
  return {From::cell, {cell}};
}

Emitter::Operand Emitter::secondOf(const Node& node, Operand& first, std::uint32_t cell) {
  if (first.from >= From::member && node.parts.back()->effects.changes) first = settle(first, cell);
  return value(*node.parts.back());
}

Emitter::Operand Emitter::apply(const Node& node, Operand first, std::uint32_t cell) {
  if (node.kind == NodeKind::statement) return first;
  if (node.kind == NodeKind::calculation) {
    const Operand second = secondOf(node, first, cell);
    free_ = cell;
    add({calculation(node.calculation, first.from, second.from, Into::cell),
         first.address,
         second.address,
         {takeCell()}})
        .site = node.site;
    last_ = {node.calculation, first.from, second.from};
    return {From::cell, {cell}};
  }
  if (node.kind == NodeKind::comparison || node.kind == NodeKind::negation) {
    Label isFalse;
    compare(node, first, cell, false, isFalse);
    return flagUnless(isFalse, cell);
  }
  if (node.kind == NodeKind::field && isNear(*node.member) && memberLoad(*node.member->type) != nullptr &&
      (!readsBase(node) || &node == combined_)) {
    const Operand member{isInt32(*node.member->type) ? From::integer : From::member,
                         {objectOf(node, first, cell), static_cast<std::uint32_t>(node.member->offset)},
                         node.member->type};
    return isReadInPlace(*member.type) ? member : settle(member, cell);
  }
  settle(first, cell);
  for (const Node* part : std::span(node.parts).subspan(1)) push(*part);
  explainEarly(node);
  perform(*node.site, cell, static_cast<std::uint32_t>(node.parts.size()), cell);
  if (node.effects.changes) located_ = 0;
  return {From::cell, {cell}};
}

std::uint32_t Emitter::objectOf(const Node& field, Operand owner, std::uint32_t cell) {
  if (field.member->of != Member::Of::entity) return owner.address.cell;
  const std::vector<std::uint64_t>& siblings = routine_->siblings;
  const auto sibling = static_cast<std::uint32_t>(std::ranges::find(siblings, field.member->layout) - siblings.begin());
  const bool isKept = field.parts.front()->path == "self" && sibling < std::min(siblings.size(), mostSiblings);
  if (isKept && (located_ >> sibling & 1U) != 0) return firstSibling_ + sibling;
  free_ = cell;
  const std::uint32_t pointer = isKept ? firstSibling_ + sibling : takeCell();
  add({locating(owner.from, isKept), owner.address, bitsOf(Cell::of(field.member->layout)), {pointer}}).site =
      field.site;
  located_ |= isKept ? Located{1} << sibling : 0;
  return pointer;
}

void Emitter::compare(const Node& node, Operand first, std::uint32_t cell, bool jumpsIf, Label& label) {
  if (node.kind == NodeKind::negation)
    return jumpTo(label, {comparison(Comparison::isTrue, first.from, first.from, !jumpsIf), first.address});
  Operand second = secondOf(node, first, cell);
  if (node.swaps) std::swap(first, second);
  jumpTo(label, {comparison(node.comparison, first.from, second.from, jumpsIf != node.inverts), first.address,
                 second.address});
}

void Emitter::test(const Node& node, bool jumpsIf, Label& label) {
  const std::uint32_t cell = free_;
  if (node.kind == NodeKind::negation || (node.kind == NodeKind::statement && !traces_))
    return test(*node.parts.front(), jumpsIf != (node.kind == NodeKind::negation), label);
  if (node.kind == NodeKind::all || node.kind == NodeKind::any) {
    const bool decides = node.kind == NodeKind::any;
    Label other;
    for (const Node* part : std::span(node.parts).first(node.parts.size() - 1)) {
      test(*part, decides, decides == jumpsIf ? label : other);
      if (!decides) beginOperand();
    }
    test(*node.parts.back(), jumpsIf, label);
    land(other);
  } else if (node.kind == NodeKind::comparison) {
    compare(node, value(*node.parts.front()), cell, jumpsIf, label);
  } else if (node.kind != NodeKind::constant || node.constant.flag() == jumpsIf ||
             node.shown != Node::Shown::asWritten) {
    const Operand flag = value(node);
    jumpTo(label, {comparison(Comparison::isTrue, flag.from, flag.from, jumpsIf), flag.address});
  }
  free_ = cell;
}

Emitter::Operand Emitter::flagUnless(Label& label, std::uint32_t cell) {
  Label end;
  settle({From::constant, bitsOf(Cell::of(true))}, cell);
  jumpTo(end, {jump});
  land(label);
  const Operand result = settle({From::constant}, cell);
  land(end);
  return result;
}

void Emitter::comprehension(const Node& node) {
  const std::span<Node* const> gathered = std::span(node.parts).subspan(2);
  const std::uint32_t list = takeCell();
  const std::uint32_t source = push(*node.parts.front());
  Site& starting = siteLike(*node.site, startList);
  starting.number = gathered.size();
  perform(starting, source, 1, list);
  takeCell();

  const WordingPtr own = std::exchange(wording_, nullptr);
  ++comprehensions_;
  const bool freesEachTurn =
      std::ranges::all_of(gathered, [](const Node* part) { return known(part->type).isPlain(); });
  loop(*node.site, node.local, node.effects.changes, freesEachTurn, [&] {
    Label skip;
    test(*node.parts[1], false, skip);
    const std::uint32_t first = free_;
    settle({From::cell, {list}}, first);
    for (const Node* part : gathered) push(*part);
    perform(siteLike(*node.site, addToList), first, free_ - first, first);
    land(skip);
  });
  --comprehensions_;
  wording_ = own;
  if (gathered.size() == 1) return;
  Site& sorting = siteLike(*node.site, sortList);
  sorting.type = node.site->type;
  perform(sorting, list, 1, list);
}

}  // namespace rondel::detail::lang
