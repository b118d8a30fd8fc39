
#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "rules/compile/layout.hpp"

namespace rondel::detail {
namespace {

constexpr std::array<std::string_view, 15> functions{"min",    "max",   "abs",           "clamp",   "floor",
                                                     "ceil",   "round", "roundHalfDown", "roll",    "chance",
                                                     "lookup", "has",   "alive",         "stopped", "spawn"};
constexpr std::array<std::string_view, 7> actions{"stop",   "dispatch", "queue",  "forward",
                                                  "attach", "remove",   "destroy"};

[[noreturn]] void unknownCall(const Token& name) {
  std::vector<std::string_view> known(functions.begin(), functions.end());
  known.insert(known.end(), actions.begin(), actions.end());
  throw Mistake{name.offset, formatted("unknown function {}{}", quote(name.text), spellingHint(name.text, known))};
}

}  // namespace

void Checker::count(const Expression& call, std::size_t fewest, std::size_t most, std::string_view usage) {
  if (call.parts.size() < fewest || call.parts.size() > most)
    fail(call.token, formatted("write {}({})", call.token.text, usage));
}

const Token& Checker::literal(const Expression& argument, std::string_view what) {
  if (argument.kind != Expression::Kind::leaf || argument.token.kind != Token::Kind::text) {
    fail(argument.token, formatted("write the name of {} here, in single quotes", what));
  }
  return argument.token;
}

Symbol Checker::prefab(const Token& token) const {
  const Names& prefabs = *context_.prefabs;
  if (!prefabs.find(token.text) && context_.registry->findPrefab(token.text)) return token.text;
  const std::size_t index = match(token, prefabs, "unknown prefab", true);
  if (context_.isAbstract(index))
    fail(token, formatted("the prefab {} is abstract, and cannot be spawned", quote(token.text)));
  return prefabs.all()[index];
}

Checker::Typed Checker::arithmetic(const Expression& call) {
  const Token& name = call.token;
  const std::size_t firstFree = cellsInUse_;
  const auto number = [&](std::size_t index) {
    return value(call.parts[index], Type::number, formatted("each argument of {}", name.text));
  };
  const auto apply = [&](Opcode op, Operand a, Operand b) {
    cellsInUse_ = firstFree;
    return compute(name, op == Opcode::chance ? Type::flag : Type::number, op, a, b);
  };
  const auto fold = [&](Opcode first, Opcode rest) {
    Typed result{Type::number, number(0)};
    for (std::size_t index = 1; index < call.parts.size(); ++index)
      result = apply(index == 1 ? first : rest, result.at, number(index));
    return result;
  };

  if (name.text == "min" || name.text == "max") {
    count(call, 2, std::numeric_limits<std::size_t>::max(), "a, b");
    return name.text == "min" ? fold(Opcode::min, Opcode::min) : fold(Opcode::max, Opcode::max);
  }
  if (name.text == "clamp" || name.text == "roll") {
    const bool clamps = name.text == "clamp";
    count(call, clamps ? 3 : 2, clamps ? 3 : 2, clamps ? "x, low, high" : "count, sides");
    return fold(clamps ? Opcode::max : Opcode::roll, Opcode::min);
  }
  if (name.text == "abs" || name.text == "chance") {
    count(call, 1, 1, name.text == "abs" ? "x" : "probability");
    return apply(name.text == "abs" ? Opcode::abs : Opcode::chance, number(0), {});
  }
  constexpr std::array<std::pair<std::string_view, Opcode>, 4> roundings{{{"floor", Opcode::floor},
                                                                          {"ceil", Opcode::ceil},
                                                                          {"round", Opcode::round},
                                                                          {"roundHalfDown", Opcode::roundHalfDown}}};
  const auto* rounding = std::ranges::find(roundings, name.text, &std::pair<std::string_view, Opcode>::first);
  if (rounding == roundings.end()) unknownCall(name);
  count(call, 1, 2, "x, step");
  return call.parts.size() == 2 ? fold(rounding->second, rounding->second)
                                : apply(rounding->second, number(0), constant(1.0));
}

Checker::Typed Checker::function(const Expression& call) {
  const Token& name = call.token;
  if (std::ranges::count(actions, name.text) != 0)
    fail(name, formatted("{} is a statement, and gives no value", name.text));
  if (name.text == "stopped") {
    count(call, 0, 0, "");
    return compute(name, Type::flag, Opcode::stopped);
  }
  if (name.text == "spawn") {
    count(call, 1, 1, "'prefab'");
    return compute(name, Type::entity, Opcode::spawn, constant(prefab(literal(call.parts[0], "a prefab"))));
  }
  if (name.text == "alive" || name.text == "has") {
    const bool has = name.text == "has";
    count(call, has ? 2 : 1, has ? 2 : 1, has ? "entity, 'Component'" : "entity");
    const Operand entity = value(call.parts[0], Type::entity, "this");
    if (!has) return compute(name, Type::flag, Opcode::alive, entity);
    return compute(name, Type::flag, Opcode::has, entity, {},
                   add({.component = component(literal(call.parts[1], "a component"))->name}));
  }
  if (name.text != "lookup") return arithmetic(call);

  count(call, 3, 3, "map, key, fallback");
  const Operand result = scratch(name);
  const std::size_t firstFree = cellsInUse_;
  const Operand map = value(call.parts[0], Type::map, "lookup's first argument");
  const Operand key = value(call.parts[1], Type::text, "a key");
  copy(name, {Type::number, value(call.parts[2], Type::number, "the fallback")}, result);
  emit(name, {.op = Opcode::lookup, .result = result, .a = map, .b = key});
  cellsInUse_ = firstFree;
  return {Type::number, result};
}

template <class Find>
void Checker::fill(RecordLiteral& values, const Expression* record, Find find) {
  const auto given = [&](Symbol name) {
    return std::ranges::any_of(values.items,
                               [&](const RecordLiteral::Item& item) { return item.member.field.name == name; });
  };
  if (record != nullptr && record->kind != Expression::Kind::record)
    fail(record->token, "write the values in braces here, as in {amount: 5}");
  for (std::size_t index = 0; record != nullptr && index < record->parts.size(); ++index) {
    const Token& key = record->marks[index];
    const RuleMember member = find(key);
    if (given(member.field.name)) fail(key, formatted("{} is given twice", quote(key.text)));
    values.items.push_back({member, value(record->parts[index], typeOf(member.field, key), key.text)});
  }
  if (!values.type) return;
  // A field that follows another depends on what was given, even if it was not given itself.
  for (const Field& own : values.type->fields) {
    if (!given(own.name) && !own.follows.empty())
      values.items.push_back({field(*values.type, {.text = own.name.str()}, RuleMember::Of::payload), {}});
  }
  std::ranges::stable_sort(values.items, {}, [&](const RecordLiteral::Item& item) {
    return item.member.of == RuleMember::Of::extra ? nullptr : values.type->findField(item.member.field.name);
  });
}

void Checker::send(const Expression& call) {
  count(call, 2, 3, "entity, 'keyword', {name: value}");
  const Operand target = value(call.parts[0], Type::entity, "the target");
  const Token& keyword = literal(call.parts[1], "a keyword");
  const EventInfo* event = findKeyword(*context_.registry, reader_, keyword.text, text_.placeInText(keyword.offset));
  if (event == nullptr && context_.complete) {
    reader_.report().warning(text_.placeInText(keyword.offset),
                             formatted("nothing handles or declares the keyword {}", quote(keyword.text)));
  }
  RecordLiteral values{event != nullptr ? event->keyword : Symbol(keyword.text),
                       event != nullptr ? event->payload : nullptr};
  fill(values, call.parts.size() == 3 ? &call.parts[2] : nullptr,
       [&](const Token& key) { return eventMember(event, keyword.text, key); });
  emit(call.token, {.op = call.token.text == "queue" ? Opcode::queue : Opcode::dispatch,
                    .index = static_cast<std::uint32_t>(program_->records.size()),
                    .a = target});
  program_->records.push_back(std::move(values));
}

void Checker::attach(const Expression& call) {
  count(call, 2, 4, "entity, 'Component', {name: value}, seconds");
  const Operand target = value(call.parts[0], Type::entity, "the target");
  RecordLiteral values{.type = withoutRules(*component(literal(call.parts[1], "a component")))};
  const bool hasValues =
      call.parts.size() == 4 || (call.parts.size() == 3 && call.parts[2].kind == Expression::Kind::record);
  fill(values, hasValues ? &call.parts[2] : nullptr,
       [&](const Token& key) { return field(*values.type, key, RuleMember::Of::payload); });
  if (call.parts.size() == (hasValues ? 4 : 3)) values.seconds = value(call.parts.back(), Type::number, "the duration");
  emit(call.token, {.op = Opcode::attach, .index = static_cast<std::uint32_t>(program_->records.size()), .a = target});
  program_->records.push_back(std::move(values));
}

void Checker::action(const Expression& call) {
  const Token& name = call.token;
  if (name.text == "dispatch" || name.text == "queue") return send(call);
  if (name.text == "attach") return attach(call);
  if (name.text == "stop") {
    count(call, 0, 0, "");
    emit(name, {.op = Opcode::stop});
    handler_->effects.stops = true;
  } else if (name.text == "remove") {
    count(call, 2, 2, "entity, 'Component'");
    const Operand target = value(call.parts[0], Type::entity, "the target");
    emit(name, {.op = Opcode::remove,
                .index = add({.component = component(literal(call.parts[1], "a component"))->name}),
                .a = target});
  } else if (name.text == "forward" || name.text == "destroy") {
    count(call, 1, 1, "entity");
    emit(name, {.op = name.text == "forward" ? Opcode::forward : Opcode::destroy,
                .a = value(call.parts[0], Type::entity, "the target")});
  } else {
    function(call);
    if (name.text != "spawn") fail(name, formatted("nothing is done with what {} gives: assign it", name.text));
  }
}

}  // namespace rondel::detail
