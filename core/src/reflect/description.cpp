
#include <algorithm>
#include <cmath>
#include <cstring>
#include <rondel/core/detail/description.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/entity.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/events.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

/// The types whose `describe` is running, each for a field of the one before.
std::vector<TypeGetter>& openDescriptions() { return perThread<std::vector<TypeGetter>>(); }

/// All that decides whether objects of two types can be used as each other.
std::string layoutOf(const Field& field) {
  std::string layout =
      formatted(".{} {} {} {}", field.name.view(), field.offset, static_cast<int>(field.type->kind), field.type->str());
  const FieldType& leaf = field.type->leaf();
  if (leaf.kind == FieldType::Kind::symbol) layout += formatted(" {}", leaf.size);
  if (leaf.kind == FieldType::Kind::record) layout += formatted(" {}", leaf.record().layout);
  for (const Choice& choice : field.choices)
    layout += leaf.kind == FieldType::Kind::symbol ? ' ' + choice.name.str() : "";
  return layout;
}

/// A name with a dot could not be told apart in a path such as hero.Life.health, and `$` starts an edit.
bool isPlainName(Symbol name) {
  return !name.empty() && name.view().find('.') == std::string_view::npos && !name.view().starts_with('$');
}

void checkField(const TypeInfo& type, const Field& field) {
  const auto fail = [&](std::string_view fault) {
    throw Error(formatted("the field {} of {} {}", quote(field.name.view()), type.name.view(), fault));
  };
  if (!isPlainName(field.name)) fail("needs a name with no dot and no leading $");
  if (type.findField(field.name) != &field) fail("is described twice");
  if (!std::isfinite(field.missing)) fail("has a `missing` that is not finite");
  if (!(field.min <= field.max)) fail("has a min above its max");
  for (const Symbol other : {field.atMost, field.follows}) {
    if (other.empty()) continue;
    const Field* earlier = type.findField(other);
    if (earlier == nullptr || earlier >= &field || !earlier->type->isNumber() || !field.type->isNumber()) {
      fail(formatted("refers to {}: both must be numbers, and that one described first", quote(other.view())));
    }
  }
}

/// Notes which bytes its fields take.
void planCopying(TypeInfo& type) {
  constexpr std::size_t word = sizeof(std::uint64_t);
  std::vector<std::uint8_t> plain(type.size);
  std::vector<bool> isTaken(type.size / sizeof(void*));
  for (const Field& field : type.fields) {
    const FieldType& own = *field.type;
    const std::size_t end = field.offset + own.size;
    for (std::size_t place = field.offset / sizeof(void*); place < isTaken.size() && place * sizeof(void*) < end;
         ++place)
      isTaken[place] = true;
    // What is larger than a word owns something, as a string does.
    const bool isPlain =
        own.kind <= FieldType::Kind::entity && own.size <= word && !own.shared && own.kind != FieldType::Kind::string;
    if (isPlain && end <= type.size / word * word) {
      std::fill_n(&plain[field.offset], own.size, 0xff);
    } else {
      type.otherFields.push_back(static_cast<std::size_t>(&field - type.fields.data()));
    }
  }
  for (std::size_t offset = 0; offset + word <= type.size; offset += word) {
    std::uint64_t mask = 0;
    std::memcpy(&mask, &plain[offset], word);
    if (mask != 0) type.plainWords.emplace_back(offset, mask);
  }
  type.mayCachePointers = type.definition.isNull() && std::ranges::count(isTaken, false) != 0;
}

/// Each count is named after its period, so that a reload which changes that starts it afresh.
void namePeriods(TypeInfo& type) {
  std::vector<std::string> names;
  for (HandlerInfo& handler : type.handlers) {
    Every& every = handler.every;
    if (every.tick == nullptr) continue;
    std::string name = every.field.empty() ? formatted("$every {}", every.seconds) : "$every " + every.field.str();
    while (std::ranges::count(names, name) != 0) name += '+';
    every.name = names.emplace_back(name);
    if (every.field.empty()) continue;
    every.fieldIndex = static_cast<std::size_t>(&type.field(every.field) - type.fields.data());
    type.fields[every.fieldIndex].isPeriod = true;
  }
}

}  // namespace

std::string hearingFault(Name keyword, const HandlerOptions& options) {
  if (options.hearsOthers() && keyword == events::update)
    return R"(cannot hear "update" with "of" or "as", as each entity gets its own: loop over the others)";
  if (options.of == Scope::any && !options.as.empty())
    return R"(cannot have "as" when it is "of": "any", which hears every entity already: leave one out)";
  return {};
}

const Field& fieldAt(const TypeInfo& type, std::size_t offset) {
  const auto found = std::ranges::find(type.fields, offset, &Field::offset);
  if (found == type.fields.end())
    throw Error(formatted("that member of {} is no field: describe it with spec.field", type.name.view()));
  return *found;
}

TypePtr finishType(TypeInfo type, const void* defaults) {
  if (type.name.empty()) throw Error(formatted("describe() must call spec.name(...), in {}", type.cppName));
  if (!isPlainName(type.name) || type.name == "listener") {
    throw Error(
        formatted("a type cannot be named {}: avoid dots, a leading $ and \"listener\"", quote(type.name.view())));
  }
  if (type.isLocal && !type.modifiers.empty())
    throw Error(formatted("{} is local, so it cannot have modifiers: they would change the state", type.name.view()));
  namePeriods(type);
  planCopying(type);
  for (Field& field : type.fields) {
    checkField(type, field);
    field.isVital = type.onEmptied != nullptr && field.offset == type.vitalOffset;
    field.initial = field.read(defaults);
    type.hasChangeHooks = type.hasChangeHooks || field.tellsChanges();
  }
  std::string layout = formatted("{} {} {}", type.name.view(), type.size, type.trivial);
  for (const Field& field : type.fields) layout += layoutOf(field);
  type.layout = Name(layout).hash();
  for (const HandlerInfo& handler : type.handlers) {
    if (const std::string fault = hearingFault(handler.keyword, handler); !fault.empty())
      throw Error(formatted("a handler of {} {}", type.name.view(), fault));
    if (handler.sends == Symbol(events::update)) {
      throw Error(formatted("{} batches \"update\", which the world sends already: give it a keyword of its own",
                            type.name.view()));
    }
  }
  return std::make_shared<const TypeInfo>(std::move(type));
}

bool isBeingDescribed(TypeGetter type) { return std::ranges::count(openDescriptions(), type) != 0; }

Description::Description(TypeGetter described) { openDescriptions().push_back(described); }
Description::~Description() { openDescriptions().pop_back(); }

void Description::name(Name name, std::string_view doc) {
  type_.name = name;
  type_.doc = doc;
}

void Description::addField(Name name, const FieldType& type, std::size_t offset, const FieldOptions& options) {
  type_.fields.push_back({options, name, &type, offset});
}

void Description::setChangeHook(std::size_t offset, ChangeHook hook) {
  const_cast<Field&>(fieldAt(type_, offset)).onChanged = hook;
}

HandlerInfo& Description::addHandler(Name keyword, HandlerOptions options, StepFunction run) {
  HandlerInfo& handler = type_.handlers.emplace_back();
  static_cast<HandlerOptions&>(handler) = options;
  handler.keyword = keyword;
  handler.run = run;
  return handler;
}

HandlerInfo& Description::lastHandler() { return type_.handlers.back(); }

void Description::addEvery(int priority, StepFunction tick, double seconds, std::optional<std::size_t> offset) {
  if (!offset && !(seconds > 0 && std::isfinite(seconds)))
    throw Error(formatted("spec.every needs a period above zero, not {}, in {}", seconds, type_.cppName));
  const auto fail = [](Frame& frame, const std::string& fault) {
    throw Error(formatted("in {}: {}", frame.step->storage->name.view(), fault));
  };
  HandlerInfo& handler = addHandler(events::update, {.priority = priority}, &runPeriods);
  handler.every = {tick, fail, seconds, offset ? fieldAt(type_, *offset).name : Symbol()};
  handler.mayWrite = true;
}

void Description::addModifier(const ModifierInfo& modifier) { type_.modifiers.push_back(modifier); }

void Description::setEffects(const HandlerEffects& effects) {
  if (type_.handlers.empty())
    throw Error(formatted("spec.effects(...) must follow a spec.on(...), in {}", type_.cppName));
  lastHandler().effects = effects;
}

TypePtr Description::finish(const void* defaults) { return finishType(std::move(type_), defaults); }

}  // namespace rondel::detail
