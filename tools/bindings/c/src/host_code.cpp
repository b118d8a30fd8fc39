// Turns the descriptions of the game's own components and functions into what a registry holds.

#include "host_code.hpp"

#include <cmath>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <rondel/prefabs/detail/layout.hpp>
#include <set>

#include "events.hpp"
#include "format.hpp"
#include "host_calls.hpp"
#include "values.hpp"

namespace rondel::c {
namespace {

constexpr std::size_t largestStruct = 65'536;

/// Calls `work`, and puts `subject` before the message of any `Error`.
template <class Work>
void about(const std::string& subject, Work work) try {
  work();
} catch (const Error& error) {
  throw Error(formatted("{}: {}", subject, error.what()));
}

std::vector<Symbol> wordsFromC(const RondelValue& given) {
  const Value value = valueFromC(given);
  std::vector<Symbol> words;
  for (const Value& word : value.kind() == Value::Kind::text ? Value::List{value} : value.items())
    words.push_back(word.as<Symbol>());
  return words;
}

const FieldType* passedTypeOf(std::int32_t type) {
  return withPassed(type, []<class T>(const T&) { return &detail::fieldType<T>; });
}

/// Text, lists and maps are as those of a file's component.
const FieldType* storedTypeOf(std::int32_t type) {
  if (type == RONDEL_TYPE_TEXT || type == RONDEL_TYPE_PREFAB) return &detail::fieldType<Symbol>;
  if (type == RONDEL_TYPE_NUMBERS) return &detail::fieldType<detail::SharedList<double>>;
  if (type == RONDEL_TYPE_TEXTS) return &detail::fieldType<detail::SharedList<Symbol>>;
  if (type == RONDEL_TYPE_ENTITIES) return &detail::fieldType<detail::SharedList<Handle>>;
  return type == RONDEL_TYPE_MAP ? &detail::fieldType<detail::SharedMap> : passedTypeOf(type);
}

void requireRoom(const Field& field, std::span<const Field> earlier, std::size_t structSize) {
  const std::size_t size = field.type->size;
  if (field.offset > structSize || size > structSize - field.offset)
    throw Error(formatted("its member, at offset {}, does not fit in the struct's {} bytes", field.offset, structSize));
  if (field.offset % (field.type->kind == FieldType::Kind::entity ? alignof(Handle) : size) != 0)
    throw Error(formatted("its member, at offset {}, is not aligned: the struct must not be packed", field.offset));
  for (const Field& other : earlier) {
    if (other.offset < field.offset + size && field.offset < other.offset + other.type->size)
      throw Error(formatted("its member overlaps that of {}", other.name.view()));
  }
}

Field fieldFromC(const RondelFieldSpec& spec, const TypeInfo& type, std::size_t structSize) {
  Field field{{.atMost = textOrEmpty(spec.atMost, "atMost"),
               .follows = textOrEmpty(spec.follows, "follows"),
               .doc = textOrEmpty(spec.doc, "doc"),
               .namesPrefab = spec.type == RONDEL_TYPE_PREFAB,
               .was = wordsFromC(spec.was),
               .playOwns = spec.playOwns,
               .required = spec.required},
              spec.name,
              storedTypeOf(spec.type),
              spec.type <= RONDEL_TYPE_ENTITY ? spec.offset : structSize,
              valueFromC(spec.initial)};
  if (spec.type <= RONDEL_TYPE_ENTITY) requireRoom(field, type.fields, structSize);
  if (spec.min.kind != RONDEL_NULL) field.min = valueFromC(spec.min).as<double>();
  if (spec.max.kind != RONDEL_NULL) field.max = valueFromC(spec.max).as<double>();
  if (spec.type == RONDEL_TYPE_FLOAT) {
    // The float that is nearest to a limit must be within it.
    field.min = std::min<double>(field.min, static_cast<float>(field.min));
    field.max = std::max<double>(field.max, static_cast<float>(field.max));
  }
  for (const Symbol word : wordsFromC(spec.choices)) field.choices.emplace_back(word);
  if (!field.choices.empty() && field.type->leaf().kind != FieldType::Kind::symbol) throw Error("choices are for text");
  if (field.type->leaf().kind == FieldType::Kind::entity && spec.initial.kind != RONDEL_NULL)
    throw Error("an entity has no default");

  if (const Field* followed = type.findField(field.follows)) field.initial = followed->initial;
  if (field.initial.isNull() && field.type->isNumber() && field.min <= field.max)
    field.initial = std::clamp(0.0, field.min, field.max);
  if (field.initial.isNull() && spec.type == RONDEL_TYPE_TEXT && !field.choices.empty())
    field.initial = field.choices.front().name;
  if (const std::string fault = field.initial.isNull() ? "" : field.fault(field.initial); !fault.empty())
    throw Error("its default " + fault);
  return field;
}

HandlerInfo handlerFromC(const RondelHandlerSpec& spec, const TypeInfo& type, std::size_t structSize,
                         const std::shared_ptr<const HostCode>& code) {
  const int triggers =
      (spec.keyword != nullptr ? 1 : 0) + (spec.every != 0 ? 1 : 0) + (spec.everyField != nullptr ? 1 : 0);
  if (triggers != 1 || !(spec.every >= 0) || !std::isfinite(spec.every))
    throw Error("a handler needs just one of a keyword, a period above zero, and a field that holds the period");
  HandlerInfo handler{hearingFromC(spec.priority, spec.of, spec.as, spec.always),
                      {.run = runHostHandler, .mayWrite = true}};
  handler.context = std::make_shared<const HostHandler>(
      HostHandler{{required(spec.run, "a handler's run"), spec.context, code}, {type.fields, structSize}});
  handler.keyword = spec.keyword != nullptr ? Symbol(textFromC(spec.keyword, "a keyword")) : Symbol(events::update);
  if (handler.keyword.empty()) throw Error("a keyword cannot be empty");
  if (spec.keyword != nullptr) return handler;

  const auto fail = [](detail::Frame& frame, const std::string& fault) {
    throw Error(formatted("in {}: {}", frame.step->storage->name.view(), fault));
  };
  handler.every = {runHostHandler, fail, spec.every, textOrEmpty(spec.everyField, "everyField")};
  handler.run = detail::runPeriods;
  if (spec.everyField != nullptr && !type.field(spec.everyField).type->isNumber())
    throw Error("a period's field must be a number");
  return handler;
}

TypePtr componentFromC(const RondelComponentSpec& spec, const std::shared_ptr<const HostCode>& code) {
  if (spec.size > largestStruct) throw Error(formatted("its struct is past the limit of {} bytes", largestStruct));
  TypeInfo type{{.hasMutableMethods = spec.handlerCount != 0}, spec.name, textOrEmpty(spec.doc, "doc")};
  type.was = wordsFromC(spec.was);
  type.isLocal = spec.local;
  for (const RondelFieldSpec& field : arrayOf(spec.fields, spec.fieldCount, "fields")) {
    about("the field " + detail::quote(textFromC(field.name, "a field's name")),
          [&] { type.fields.push_back(fieldFromC(field, type, spec.size)); });
  }
  for (const RondelHandlerSpec& handler : arrayOf(spec.handlers, spec.handlerCount, "handlers"))
    type.handlers.push_back(handlerFromC(handler, type, spec.size, code));
  for (const RondelModifierSpec& modifier : arrayOf(spec.modifiers, spec.modifierCount, "modifiers")) {
    type.modifiers.push_back({.stat = textFromC(modifier.stat, "a modifier's stat"),
                              .of = scopeFromC(modifier.of),
                              .evaluate = runHostModifier,
                              .context = std::make_shared<const HostModifier>(
                                  HostModifier{required(modifier.run, "a modifier's run"), modifier.context, code})});
  }
  return std::make_shared<const TypeInfo>(detail::layOut(std::move(type), spec.size));
}

detail::RuleWord functionFromC(const RondelFunctionSpec& spec, const std::shared_ptr<const HostCode>& code) {
  if (!detail::isName(spec.name)) throw Error("a rule could not write that name: use letters, digits and _");
  const auto parameters = arrayOf(spec.parameters, spec.parameterCount, "parameters");
  detail::NativeFunction native{.result = spec.result != RONDEL_TYPE_NONE ? passedTypeOf(spec.result) : nullptr,
                                .run = runHostFunction,
                                .pure = spec.pure,
                                .looksAround = !spec.pure};
  for (const std::int32_t type : parameters) native.parameters.push_back(passedTypeOf(type));
  native.context = std::make_shared<const HostFunction>(HostFunction{
      {required(spec.run, "run"), spec.context, code}, {parameters.begin(), parameters.end()}, spec.result, spec.pure});
  return {.name = spec.name, .doc = textOrEmpty(spec.doc, "doc"), .native = std::move(native)};
}

}  // namespace

void addHostCode(Registry& registry, const RondelLoadOptions& options, const std::shared_ptr<const HostCode>& code,
                 SharedNames& names) {
  for (const RondelComponentSpec& spec : arrayOf(options.components, options.componentCount, "components")) {
    about("the component " + detail::quote(textFromC(spec.name, "a component's name")), [&] {
      if (*spec.name == '\0' || !names.structSizes.emplace(spec.name, spec.size).second)
        throw Error("it needs a name of its own");
      const TypePtr type = componentFromC(spec, code);
      // The files, which load later, may be what declares the value of an `as`.
      for (const HandlerInfo& handler : type->handlers) {
        const EventInfo* known = registry.findEvent(handler.keyword);
        if (!handler.as.empty() && (known == nullptr || !known->payload))
          registry.addEvent(handler.keyword, {}, {{handler.as, Handle()}});
      }
      registry.add(type);
    });
  }
  std::set<std::string_view> given;
  for (const RondelFunctionSpec& spec : arrayOf(options.functions, options.functionCount, "functions")) {
    about("the function " + detail::quote(textFromC(spec.name, "a function's name")), [&] {
      if (!given.insert(spec.name).second) throw Error("it needs a name of its own");
      detail::addRuleWords(registry, {functionFromC(spec, code)});
    });
  }
}

void checkHostCode(const Registry& loaded, const SharedNames& names) {
  std::vector<std::string_view> keywords;
  for (const EventInfo& event : loaded.events()) {
    // Handling a keyword makes it known too, but with nothing said of it.
    const bool isDeclared = !event.doc.empty() || event.payload || !event.extras.empty();
    if (isDeclared) keywords.push_back(event.keyword.view());
  }
  for (const auto& entry : names.structSizes) {
    const TypePtr type = loaded.findComponent(entry.first);
    about("the component " + detail::quote(type->name.view()), [&] {
      for (const detail::ModifierInfo& modifier : type->modifiers)
        detail::findStat(loaded, detail::statOf(modifier).view());
      for (const HandlerInfo& handler : type->handlers) {
        const std::string_view typed = handler.keyword.view();
        const std::string_view likely =
            std::ranges::count(keywords, typed) == 0 ? detail::likelyKeyword(typed, keywords) : "";
        if (!likely.empty())
          throw Error(formatted(
              "unknown keyword {}; did you mean {}? If it is a new one, declare it in a file, with a doc or a value",
              detail::quote(typed), detail::quote(likely)));
      }
    });
  }
}

}  // namespace rondel::c
