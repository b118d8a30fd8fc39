#include "rules/vm/builtins.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/query.hpp>

#include "format.hpp"
#include "rules/vm/actions.hpp"
#include "rules/vm/explain.hpp"
#include "rules/vm/lists.hpp"
#include "rules/vm/maths.hpp"

namespace rondel::detail::lang {

namespace {

constexpr double mostDice = 1'000'000;
constexpr double mostDiceShown = 40;

Cell finite(double number) {
  if (!std::isfinite(number)) throw Fault("the result is not a finite number");
  return Cell::of(number);
}

/// `GoesDown` says which way any fraction goes, or if it takes the `Nearest` step, which way a tie goes.
template <bool Nearest, bool GoesDown>
Cell rounding(const Call& call) {
  const double step = call.arguments.size() > 1 ? call[1].number() : 1;
  if (!(step > 0)) throw Fault(formatted("the step must be above zero, not {}", step));
  const double steps = call[0].number() / step;
  const double half = Nearest ? 0.5 : 0;
  const double whole = Nearest != GoesDown ? std::floor(steps + half + 1e-9) : std::ceil(steps - half - 1e-9);
  // 29 / 100 is the 0.29 that a designer types, where 29 * 0.01 is not. Adding zero makes -0 plain.
  const double perUnit = std::round(1 / step);
  const bool divides = perUnit != 0 && (perUnit == 1 / step || 1 / perUnit == step);
  return finite((divides ? whole / perUnit : whole * step) + 0.0);
}

Cell absolute(const Call& call) { return Cell::of(std::abs(call[0].number())); }

Cell squareRoot(const Call& call) {
  if (call[0].number() < 0)
    throw Fault(formatted("sqrt needs a number that is not negative, and this is {}", call[0].number()));
  return finite(std::sqrt(call[0].number()));
}

Cell naturalLog(const Call& call) {
  if (!(call[0].number() > 0))
    throw Fault(formatted("log needs a number above zero, and this is {}", call[0].number()));
  return finite(logarithm(call[0].number()));
}

Cell naturalPower(const Call& call) { return finite(exponential(call[0].number())); }

Cell raised(const Call& call) {
  const double result = power(call[0].number(), call[1].number());
  if (!std::isfinite(result))
    throw Fault(formatted("pow({}, {}) is not a finite number", call[0].number(), call[1].number()));
  return Cell::of(result);
}

/// Combines a list's numbers from the left. An empty one gives `none`.
template <class Combine>
Cell folded(const Call& call, double none, Combine combine) {
  const std::span<const Cell> items = call[0].items();
  if (items.empty()) return Cell::of(none);
  call.spend(items.size());
  double result = items.front().number();
  for (const Cell item : items.subspan(1)) result = combine(result, item.number());
  return finite(result);
}

Cell sum(const Call& call) { return folded(call, 0, std::plus()); }
Cell product(const Call& call) { return folded(call, 1, std::multiplies()); }
Cell least(const Call& call) {
  return folded(call, 0, [](double a, double b) { return std::min(a, b); });
}
Cell most(const Call& call) {
  return folded(call, 0, [](double a, double b) { return std::max(a, b); });
}

void explainDice(WorldView& world, Random dice, std::uint32_t count, std::uint32_t sides) {
  Sentence sentence;
  for (std::uint32_t die = 0; die < count; ++die)
    sentence.insert(sentence.end(), {die == 0 ? formatted("{}d{} fall as ", count, sides) : ", ", dice.roll(1, sides)});
  say(world, sentence);
}

Cell roll(const Call& call) {
  const double count = call[0].number();
  const double sides = call[1].number();
  if (count != std::floor(count) || sides != std::floor(sides) || count < 0 || count > mostDice || sides < 1 ||
      sides > 0xffff'ffff) {
    throw Fault(formatted("cannot roll {} dice of {} sides: both are whole, with up to {} dice of at least one side",
                          count, sides, mostDice));
  }
  const auto dice = static_cast<std::uint32_t>(count);
  if (dice > mostDiceShown) call.spend(dice);
  if (call.view().explainers != 0 && dice > 1 && dice <= mostDiceShown)
    explainDice(call.view(), call.world().random(), dice, static_cast<std::uint32_t>(sides));
  return Cell::of(static_cast<double>(call.world().random().roll(dice, static_cast<std::uint32_t>(sides))));
}

Cell chance(const Call& call) { return Cell::of(call.world().random().chance(call[0].number())); }

Cell pick(const Call& call) {
  const std::span<const Cell> items = call[0].items();
  return items.empty() ? Cell{} : items[call.world().random().below(static_cast<std::uint32_t>(items.size()))];
}

/// Fisher and Yates's, from the end. Recorded fights depend on these very draws.
Cell shuffle(const Call& call) {
  const Cell list = call.arena().copyOf(call[0].items());
  for (auto left = static_cast<std::uint32_t>(list.items().size()); left > 1; --left)
    std::swap(list.items()[left - 1], list.items()[call.world().random().below(left)]);
  return list;
}

Cell alive(const Call& call) {
  if (call.scratch.evidence != nullptr) noteRead(call.view(), call[0].entity());
  return Cell::of(call.entity(0).alive());
}

Cell has(const Call& call) {
  if (call.scratch.evidence != nullptr) noteRead(call.view(), call[0].entity(), call[1].text());
  return Cell::of(call.entity(0).hasComponent(call[1].text()));
}

Cell kind(const Call& call) { return Cell::of(Symbol(call.entity(0).prefabName())); }

Cell timeLeft(const Call& call) {
  const Entity entity = call.entity(0);
  return Cell::of((call.arguments.size() > 1 ? entity.timeLeft(call[1].text()) : entity.timeLeft()).value_or(0));
}

Cell child(const Call& call) { return Cell::of(call.entity(0).child(call[1].text()).handle()); }

Cell placeInRow(const Call& call) {
  return Cell::of(
      call.entity(0).parent().alive() ? static_cast<double>(placeAmongSiblings(call.view(), call[0].entity())) : -1);
}

Cell setParent(const Call& call) {
  std::optional<std::size_t> index;
  if (call.arguments.size() > 2) index = indexWithin(std::clamp(call[2].number(), 0.0, 4e9), 0xffff'ffff);
  asFault("", [&] { call.entity(0).setParent(call[1].entity(), index); });
  return {};
}

Cell destroyAfter(const Call& call) {
  asFault("", [&] { call.entity(0).destroyAfter(call[1].number()); });
  return {};
}

Cell entities(const Call& call) {
  std::vector<Symbol>& components = call.scratch.components;
  components.clear();
  for (const Cell name : call.arguments) components.push_back(name.text());
  std::vector<Handle>& found = call.scratch.entities;
  findHolders(call.view(), components, found);
  call.spend(call.view().pageCount() + found.size());
  const Cell list = call.arena().row(found.size());
  std::ranges::transform(found, list.items().begin(), Cell::of<Handle>);
  return list;
}

Cell prefabs(const Call& call) {
  std::vector<Prefab> all = call.world().registry().prefabs();
  call.spend(20 * all.size());
  std::erase_if(all, [&](const Prefab& prefab) {
    return std::ranges::any_of(call.arguments, [&](Cell name) { return prefab.findPart(name.text()) == nullptr; });
  });
  const Cell list = call.arena().row(all.size());
  std::ranges::transform(all, list.items().begin(), [](const Prefab& prefab) { return Cell::of(kindOf(prefab)); });
  return list;
}

Event<> eventOf(const Call& call) { return {call.frame, call.frame.holder}; }

Cell stopped(const Call& call) { return Cell::of(eventOf(call).stopped()); }

Cell stop(const Call& call) {
  eventOf(call).stopEvent();
  return {};
}

Cell forward(const Call& call) {
  if (call.view().explainers != 0 && !call.entity(0).alive())
    say(call.view(), {formatted("{} reaches nobody: its target is {}", eventOf(call).keyword(),
                                call[0].entity() ? "gone" : "null")});
  eventOf(call).forward(call[0].entity());
  return {};
}

Cell remove(const Call& call) {
  call.entity(0).removeComponent(call[1].text());
  return {};
}

Cell destroy(const Call& call) {
  if (call.entity(0) == call.world().worldEntity()) throw Fault("the world entity cannot be destroyed");
  call.entity(0).destroy();
  return {};
}

using enum Builtin::Effect;
using enum Builtin::Trait;
using Form = Builtin::Form;

constexpr Builtin builtinTable[]{
    {"min", "a, b", "nn+", 'n', nullptr, none, arithmetic, Form::least},
    {"min", "numbers", "N", 'n', least},
    {"max", "a, b", "nn+", 'n', nullptr, none, arithmetic, Form::most},
    {"max", "numbers", "N", 'n', most},
    {"clamp", "x, low, high", "nnn", 'n', nullptr, none, arithmetic, Form::clamp},
    {"abs", "x", "n", 'n', absolute, none, arithmetic},
    {"floor", "x, step", "n|n", 'n', rounding<false, true>, none, arithmetic},
    {"ceil", "x, step", "n|n", 'n', rounding<false, false>, none, arithmetic},
    {"round", "x, step", "n|n", 'n', rounding<true, false>, none, arithmetic},
    {"roundHalfDown", "x, step", "n|n", 'n', rounding<true, true>, none, arithmetic},
    {"sqrt", "x", "n", 'n', squareRoot, none, arithmetic},
    {"pow", "x, exponent", "nn", 'n', raised, none, arithmetic},
    {"exp", "x", "n", 'n', naturalPower, none, arithmetic},
    {"log", "x", "n", 'n', naturalLog, none, arithmetic},

    {"count", "list or map", "?", 'n', count},
    {"sum", "numbers", "N", 'n', sum},
    {"product", "numbers", "N", 'n', product},
    {"first", "list", "L", 'i', first, none, selects},
    {"last", "list", "L", 'i', last, none, selects},
    {"take", "list, count", "Ln", 'L', take, none, selects},
    {"drop", "list, count", "Ln", 'L', drop, none, selects},
    {"reverse", "list", "L", 'L', reverse, none, selects},
    {"permutations", "list", "L", 'P', permutations, none, selects},
    {"indexOf", "list, item", "Li", 'n', indexOf},
    {"range", "count", "n", 'N', range},
    {"keys", "map", "M", 'T', keys},
    {"lookup", "map or list, key or index, fallback", "???", 'i', itemOrElse, none, 0, Form::lookup},

    {"roll", "count, sides", "nn", 'n', roll, dice},
    {"chance", "probability", "n", 'f', chance, dice},
    {"pick", "list", "L", 'i', pick, dice, selects},
    {"shuffle", "list", "L", 'L', shuffle, dice, selects},

    {"alive", "entity", "e", 'f', alive},
    {"has", "entity, 'Component'", "eC", 'f', has},
    {"kind", "entity", "e", 't', kind},
    {"entities", "'Component', ...", "C+", 'E', entities, none, looksAround},
    {"prefabs", "'Component', ...", "|C+", 'T', prefabs, none, looksAround},
    {"timeLeft", "entity, 'Component'", "e|C", 'n', timeLeft},
    {"parentOf", "entity", "e", 'e', parentOf},
    {"children", "entity", "e", 'E', children},
    {"placeOf", "entity", "e", 'n', placeInRow},
    {"child", "entity, 'role'", "et", 'e', child},
    {"base", "entity.Component.field", "n", 'n', readMember, none, 0, Form::base},

    {"note", "value, ...", "v+", '-', remark, none, 0, Form::note},
    {"stopped", "", "", 'f', stopped, none, ofEvent},
    {"stop", "", "", '-', stop, changes, ofEvent},
    {"forward", "entity", "e", '-', forward, changes, ofEvent},
    {"dispatch", "entity, 'keyword', {name: value}", "??|?", '?', dispatchEvent, changes, 0, Form::send},
    {"queue", "entity, 'keyword', {name: value}", "??|?", '-', queueEvent, changes, 0, Form::send},
    {"attach", "entity, 'Component', {name: value}, seconds", "??|??", '-', attachComponent, changes, 0, Form::attach},
    {"remove", "entity, 'Component'", "eC", '-', remove, changes},
    {"spawn", "'prefab', {Component: {name: value}}, parent", "?|??", 'e', spawnPrefab, changes, 0, Form::spawn},
    {"destroy", "entity", "e", '-', destroy, changes},
    {"destroyAfter", "entity, seconds", "en", '-', destroyAfter, changes},
    {"setParent", "entity, parent, index", "ee|n", '-', setParent, changes},
};

}  // namespace

std::span<const Builtin> builtins() { return builtinTable; }

Cell remainderOf(const Call& call) {
  if (call[1].number() == 0) throw Fault("division by zero");
  return finite(std::fmod(call[0].number(), call[1].number()));
}

Cell children(const Call& call) {
  if (call.scratch.evidence != nullptr) noteRead(call.view(), call[0].entity());
  const Cell list = call.arena().row(childCount(call.view(), call[0].entity()));
  Handle next = firstChild(call.view(), call[0].entity());
  for (Cell& item : list.items()) item = Cell::of(std::exchange(next, nextSibling(call.view(), next)));
  return list;
}

Cell countChildren(const Call& call) {
  if (call.scratch.evidence != nullptr) noteRead(call.view(), call[0].entity());
  return Cell::of(static_cast<double>(childCount(call.view(), call[0].entity())));
}

Cell indexOfChild(const Call& call) {
  const bool isChild = call[0].entity() && call.entity(1).parent().handle() == call[0].entity();
  return Cell::of(isChild ? static_cast<double>(placeAmongSiblings(call.view(), call[1].entity())) : -1);
}

Cell worldTime(const Call& call) { return Cell::of(call.world().time()); }

Cell parentOf(const Call& call) { return Cell::of(call.entity(0).parent().handle()); }

Cell eventSubject(const Call& call) { return Cell::of(call.frame.subject); }

}  // namespace rondel::detail::lang
