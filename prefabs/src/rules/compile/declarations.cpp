#include "rules/compile/declarations.hpp"

#include <algorithm>
#include <map>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/world.hpp>
#include <rondel/prefabs/detail/layout.hpp>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "rules/compile/fields.hpp"
#include "rules/compile/modifiers.hpp"
#include "rules/vm/rule_steps.hpp"
#include "text/unicode.hpp"
#include "values/edits.hpp"

namespace rondel::detail::lang {
namespace {

bool sameDeclaration(const Field& a, const Field& b) {
  return a.type == b.type && a.initial == b.initial && a.min == b.min && a.max == b.max && a.atMost == b.atMost &&
         a.follows == b.follows && a.namesPrefab == b.namesPrefab && a.required == b.required &&
         std::ranges::equal(a.choices, b.choices, {}, &Choice::name, &Choice::name);
}

bool hasInTree(const Prefab& prefab, Symbol component) {
  return prefab.findPart(component) != nullptr || std::ranges::any_of(prefab.children(), [&](const Prefab::Child& one) {
           return hasInTree(one.prefab, component);
         });
}

/// Why a standard component can no longer be replaced, or nothing if it can.
std::string earlierUseOf(const Registry& registry, Symbol component) {
  for (const Prefab& prefab : registry.prefabs()) {
    if (hasInTree(prefab, component))
      return formatted(
          "cannot replace the standard one, which the prefab {} of an earlier load has: load both together",
          quote(prefab.name()));
  }
  return {};
}

}  // namespace

Names keywordNames(const Registry& registry) {
  Names names;
  for (const EventInfo& event : registry.events()) names.add(event.keyword.view());
  return names;
}

const EventInfo* findKeyword(const Registry& registry, const Reader& reader, std::string_view typed, Place place) {
  const EventInfo* known = registry.findEvent(typed);
  const Names names = known == nullptr ? keywordNames(registry) : Names();
  if (const auto loose = reader.lookUp(typed, place, names, {NameKind::keyword}))
    return registry.findEvent(names.all()[*loose]);
  reader.report().mention({NameKind::keyword}, typed, place);
  if (known != nullptr) return known;
  const std::string_view likely = likelyKeyword(typed, names.all());
  if (likely.empty() || reader.report().isExcused(typed)) return nullptr;
  reader.report().error(
      place,
      formatted("unknown keyword {}; did you mean {}? If it is a new one, declare it {}", quote(typed), quote(likely),
                isRulesFile(pathFromText(place.source->file())) ? "with event" : R"(under "events")"));
  return registry.findEvent(likely);
}

void declareEvents(std::span<const Json> sections, const Reader& reader, Words& words, Registry& registry) {
  const Names known = keywordNames(registry);
  std::map<std::pair<Symbol, Symbol>, std::pair<Field, Place>> declared;
  const auto declare = [&](Symbol keyword, const Declaration& declaration) {
    const auto& [extra, member] = declaration;
    const auto& [first, place] = declared.try_emplace({keyword, extra.name}, extra, member.keyPlace()).first->second;
    if (extra.name == "stoppedBy") {
      reader.report().error(member.keyPlace(),
                            formatted("{} already has the value {}", quote(keyword.view()), quote(member.key())));
    } else if (!sameDeclaration(first, extra)) {
      reader.report().error(member.keyPlace(),
                            formatted("{} is declared otherwise at {}", quote(member.key()), place.location().str()));
    } else {
      try {
        registry.addEvent({.keyword = keyword, .extras = {extra}});
      } catch (const Error& error) {
        reader.report().error(member.keyPlace(), error.what());
      }
    }
  };
  for (const Json section : sections) {
    if (!reader.isObject(section, "\"events\"")) continue;
    for (const Json member : section) {
      const std::optional<std::size_t> index = reader.lookUp(member.key(), member.keyPlace(), known);
      const EventInfo event{.keyword = index ? known.all()[*index] : member.key(),
                            .doc = std::string(reader.text(memberLike(member, eventsDocKey), "a doc").value_or(""))};
      reader.report().mention({NameKind::keyword}, member.key(), member.keyPlace(), Mention::Role::definition,
                              event.keyword.view());
      if (!reader.isObject(member, "a keyword's values")) continue;
      const EventInfo* old = registry.findEvent(event.keyword);
      std::vector<Field> others = old != nullptr ? old->extras : std::vector<Field>();
      if (old != nullptr && old->payload)
        others.insert(others.end(), old->payload->fields.begin(), old->payload->fields.end());
      for (const Declaration& value : readDeclarations(member, scopeOfValues(&event), others, registry, reader, words))
        declare(event.keyword, value);
      registry.addEvent(event);
    }
  }
}

DefinedComponents::DefinedComponents(std::span<const Json> sections, const Reader& reader, Words& words,
                                     Registry& registry)
    : reader_(reader), words_(&words) {
  // Keywords that only an "on" declares are no measure of each other's spelling.
  const Registry declared = registry;
  for (const Json section : sections) {
    if (!reader.isObject(section, "\"components\"")) continue;
    for (const Json member : section) {
      if (mayDefine(member, registry)) registry.add(define(member, declared));
    }
  }
}

bool DefinedComponents::mayDefine(Json member, const Registry& registry) const {
  const std::string_view name = member.key();
  const TypePtr old = registry.findComponent(name);
  std::string fault;
  if (const auto first = names_.find(name)) {
    fault = "is already defined at " + components_[*first].place.location().str();
  } else if (old && isStandard(registry, *old)) {
    fault = earlierUseOf(registry, old->name);
  } else if (old && old->definition.isNull()) {
    fault =
        "is already defined in C++: give this one another name. To use that one, put it under a prefab's "
        "\"components\"";
  } else if (trimmed(name).empty() || name.starts_with('$') || name.find('.') != std::string_view::npos ||
             name == "listener") {
    fault = "needs another name: not empty, not \"listener\", with no dot and no leading $";
  }
  if (!fault.empty()) reader_.report().error(member.keyPlace(), formatted("the component {} {}", quote(name), fault));
  return fault.empty();
}

TypePtr DefinedComponents::define(Json member, const Registry& registry) {
  const auto [doc, fields, rules, modifiers, was, local] =
      reader_.keys(member, "a component's definition", "doc", "fields", "rules", "modifiers", "was", "local");
  reader_.defines({NameKind::component}, member, was);
  TypeInfo type{{}, member.key(), std::string(reader_.text(doc, "\"doc\"").value_or(""))};
  type.definition = member.isObject() ? member.value() : Value::Map();
  type.revision = nextRevision();
  for (const Json name : reader_.texts(was, "\"was\"")) type.was.emplace_back(name.text());
  type.isLocal = reader_.boolean(local, "\"local\"").value_or(false);
  if (type.isLocal && modifiers && modifiers.isList() && modifiers.size() != 0)
    reader_.report().error(modifiers.keyPlace(),
                           "a local component cannot have modifiers: they would change the state");
  if (reader_.isObject(fields, "\"fields\"")) {
    for (const auto& [field, written] :
         readDeclarations(fields, {NameKind::field, type.name}, {}, registry, reader_, *words_)) {
      if (std::ranges::count(reservedWords, written.key()) == 0) {
        type.fields.push_back(field);
      } else {
        reader_.report().error(
            written.keyPlace(),
            formatted("{} is a word of the rule language, and cannot name a field", quote(written.key())));
      }
    }
  }
  std::vector<Uncompiled> read;
  if (reader_.isList(rules, "\"rules\"")) {
    for (const Json rule : rules) readRule(rule, registry, type, read);
  }
  const auto finished = std::make_shared<TypeInfo>(layOut(std::move(type)));
  names_.add(finished->name.view());
  components_.push_back({finished, member.keyPlace(), std::move(read), modifiers});
  return finished;
}

void DefinedComponents::readRule(Json json, const Registry& registry, TypeInfo& type,
                                 std::vector<Uncompiled>& rules) const {
  const std::size_t errors = reader_.report().errors();
  const auto [on, every, priority, always, condition, then, otherwise, doc, of, as] =
      reader_.keys(json, "a rule", "on", "every", "priority", "always", "if", "do", "else", "doc", "of", "as");
  const bool clean = reader_.report().errors() == errors;
  if (clean && !then && !otherwise) reader_.report().error(json.place(), "a rule needs \"do\"");
  if (static_cast<bool>(on) == static_cast<bool>(every)) {
    if (clean)
      reader_.report().error(json.place(), R"(a rule needs either "on" with a keyword, or "every" with seconds)");
    return;
  }
  const std::optional<std::string_view> typed = on ? reader_.text(on, "\"on\"") : events::update.view();
  if (!typed) return;
  const EventInfo* event = on ? findKeyword(registry, reader_, *typed, on.place()) : registry.findEvent(*typed);

  const auto rule = std::make_shared<Rule>();
  rule->component = type.name;
  rule->where = json.place().location();
  if (NameLog* log = reader_.report().log)
    log->rules.push_back({json.place(), (on ? on : every).place(), type.name, type.handlers.size(),
                          std::string(doc && doc.isText() ? doc.text() : "")});
  HandlerInfo& handler = type.handlers.emplace_back();
  if (every) handler.every = readPeriod(every, type);
  handler.priority = reader_.priority(priority).value_or(0);
  handler.always = reader_.boolean(always, "\"always\"").value_or(false);
  handler.keyword = event != nullptr ? event->keyword : Symbol(*typed);
  readHearing(of, as, event, handler);
  handler.origin = formatted("{}:{}", rule->where.file(), rule->where.line());
  handler.run = handler.every.tick != nullptr ? runPeriods : ruleStep;
  handler.runner = &ruleRunner;
  handler.context = rule;
  rules.push_back({json.place(), condition, then, otherwise, rule});
}

void DefinedComponents::readHearing(Json of, Json as, const EventInfo* event, HandlerInfo& handler) const {
  HandlerOptions options{.of = readScope(of, reader_), .as = reader_.text(as, "\"as\"").value_or("")};
  if (as && as.isText()) reader_.report().mention({NameKind::value, handler.keyword}, as.text(), as.place());
  try {
    if (const std::string fault = hearingFault(handler.keyword, options); !fault.empty())
      throw Error("a rule " + fault);
    if (as && as.isText()) requireEntityValue(event != nullptr ? *event : EventInfo{handler.keyword}, options.as);
    handler.of = options.of;
    handler.as = options.as;
  } catch (const Error& error) {
    reader_.report().error((as ? as : of).place(), error.what());
  }
}

Every DefinedComponents::readPeriod(Json every, const TypeInfo& type) const {
  if (every.isText() && isName(trimmed(every.text()))) {
    const Field* field = matchField(reader_, type, every.text(), every.place());
    if (field != nullptr && field->type->isNumber())
      return {.tick = ruleStep, .fail = failPeriod, .field = field->name};
    if (field != nullptr) reader_.mismatch(every, "\"every\"", "seconds, or a field that is a number");
  } else if (const std::optional<double> seconds = reader_.seconds(every, "\"every\"")) {
    if (*seconds != 0) return {ruleStep, failPeriod, *seconds};
    reader_.mismatch(every, "\"every\"", "above zero");
  }
  return {};
}

void DefinedComponents::compileRules(const Context& context) {
  for (Component& component : components_) {
    for (std::size_t index = 0; index < component.rules.size(); ++index) {
      const auto& [place, condition, then, otherwise, rule] = component.rules[index];
      Checker(context, rule->program, formatted("in a rule of {}", component.type->name.view()))
          .rule(*component.type, component.type->handlers[index], place, condition, then, otherwise);
    }
    compileModifiers(component.modifiers, *component.type, context);
  }
}

}  // namespace rondel::detail::lang
