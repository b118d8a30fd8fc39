#include "rules/compile/declarations.hpp"

#include <algorithm>
#include <map>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/world.hpp>

#include "format.hpp"
#include "rules/compile/layout.hpp"
#include "rules/vm/rule_steps.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

bool sameDeclaration(const Field& a, const Field& b) {
  return a.type == b.type && a.initial == b.initial && a.min == b.min && a.max == b.max;
}

/// The attach hook of a component that has `every` rules.
void startPeriods(const TypeInfo& type, void* component, Entity self) {
  for (std::size_t index = 0; index < type.bookkeeping.size(); index += 2)
    type.bookkeeping[index].write(component, self.world().time());
}

/// Named after the period, so that a reload which changes it starts the count afresh.
void addPeriod(TypeInfo& type, double every) {
  std::string name = formatted("$every {}", every);
  while (findState(type, name + " since") != nullptr) name += '+';
  type.bookkeeping.push_back({{}, name + " since", &fieldType<double>, 0, Period{}.since});
  type.bookkeeping.push_back({{}, name + " done", &fieldType<double>, 0, Period{}.done});
}

}  // namespace

const EventInfo* findKeyword(const Registry& registry, const Reader& reader, std::string_view typed, Place place) {
  if (const EventInfo* exact = registry.findEvent(typed)) return exact;
  Names names;
  for (const EventInfo& event : registry.events()) names.add(event.keyword.view());
  if (const auto loose = reader.lookUp(typed, place, names)) return &registry.events()[*loose];
  const std::string_view likely = likelySpelling(typed, names.all());
  if (likely.empty()) return nullptr;
  reader.report().error(
      place, formatted("unknown keyword {}; did you mean {}? If it is a new one, declare it under \"events\"",
                       quote(typed), quote(likely)));
  return registry.findEvent(likely);
}

void declareEvents(std::span<const Json> sections, const Reader& reader, Registry& registry) {
  Names known;
  for (const EventInfo& event : registry.events()) known.add(event.keyword.view());
  std::map<std::pair<Symbol, Symbol>, std::pair<Field, Place>> declared;
  const auto declare = [&](EventInfo& event, Json member) {
    const std::optional<Field> extra = readDeclaration(member, reader);
    if (!extra) return;
    const EventInfo* old = registry.findEvent(event.keyword);
    const auto& [first, place] =
        declared.try_emplace({event.keyword, extra->name}, *extra, member.keyPlace()).first->second;
    if (extra->name == "stoppedBy" ||
        (old != nullptr && old->payload && old->payload->findField(extra->name) != nullptr)) {
      reader.report().error(member.keyPlace(),
                            formatted("{} already has the value {}", quote(event.keyword.view()), quote(member.key())));
    } else if (!sameDeclaration(first, *extra)) {
      reader.report().error(member.keyPlace(),
                            formatted("{} is declared otherwise at {}", quote(member.key()), place.location().str()));
    } else {
      event.extras.push_back(*extra);
    }
  };
  for (const Json section : sections) {
    if (!reader.isObject(section, "\"events\"")) continue;
    for (const Json member : section) {
      const std::optional<std::size_t> index = reader.lookUp(member.key(), member.keyPlace(), known);
      EventInfo event{.keyword = index ? known.all()[*index] : member.key()};
      if (!reader.isObject(member, "a keyword's values")) continue;
      for (const Json value : member) declare(event, value);
      registry.addEvent(event);
    }
  }
}

DefinedComponents::DefinedComponents(std::span<const Json> sections, const Reader& reader, Registry& registry)
    : reader_(reader) {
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
  const auto [doc, fields, rules] = reader_.keys(member, "a component's definition", "doc", "fields", "rules");
  const TypePtr old = registry.findComponent(member.key());
  TypeInfo type{{}, member.key(), std::string(reader_.text(doc, "\"doc\"").value_or(""))};
  type.definition = member.isObject() ? member.value() : Value::Map();
  type.revision = old ? old->revision + 1 : 0;
  if (reader_.isObject(fields, "\"fields\"")) {
    for (const Json field : fields) {
      if (std::ranges::count(reservedWords, field.key()) != 0) {
        reader_.report().error(field.keyPlace(), formatted("{} is a word of the rule language, and cannot name a field",
                                                           quote(field.key())));
      } else if (std::optional<Field> declared = readDeclaration(field, reader_)) {
        type.fields.push_back(*std::move(declared));
      }
    }
  }
  std::vector<Rule> read;
  if (reader_.isList(rules, "\"rules\"")) {
    for (const Json rule : rules) readRule(rule, registry, type, read);
  }
  if (!type.bookkeeping.empty()) type.onAttach = startPeriods;
  const auto hearsEachUpdate = [](const HandlerInfo& handler) {
    return handler.run == ruleStep && Name(handler.keyword) == events::update;
  };
  if (!type.bookkeeping.empty() && std::ranges::none_of(type.handlers, hearsEachUpdate)) type.wakeTime = nextPeriodEnd;

  const auto finished = std::make_shared<TypeInfo>(layOut(std::move(type)));
  std::size_t period = 0;
  for (const Rule& rule : read) {
    if (rule.program->every != 0) rule.program->periodOffset = finished->bookkeeping[2 * period++].offset;
  }
  names_.add(finished->name.view());
  components_.push_back({finished, member.keyPlace(), std::move(read)});
  return finished;
}

void DefinedComponents::readRule(Json json, const Registry& registry, TypeInfo& type, std::vector<Rule>& rules) const {
  const std::size_t errors = reader_.report().errors();
  const auto [on, every, priority, always, condition, then, otherwise, doc] =
      reader_.keys(json, "a rule", "on", "every", "priority", "always", "if", "do", "else", "doc");
  const bool clean = reader_.report().errors() == errors;
  if (clean && !then && !otherwise) reader_.report().error(json.place(), "a rule needs \"do\"");
  if (static_cast<bool>(on) == static_cast<bool>(every)) {
    if (clean)
      reader_.report().error(json.place(), R"(a rule needs either "on" with a keyword, or "every" with seconds)");
    return;
  }
  const std::optional<std::string_view> typed = on ? reader_.text(on, "\"on\"") : events::update.view();
  const std::optional<double> period = reader_.seconds(every, "\"every\"");
  if (period == 0.0) reader_.mismatch(every, "\"every\"", "above zero");
  if (!typed) return;
  const EventInfo* event = findKeyword(registry, reader_, *typed, (on ? on : every).place());

  const auto program = std::make_shared<Program>();
  program->component = type.name;
  program->where = json.place().location();
  program->every = period.value_or(0);
  if (program->every != 0) addPeriod(type, program->every);
  HandlerInfo& handler = type.handlers.emplace_back();
  handler.priority = reader_.priority(priority).value_or(0);
  handler.always = reader_.boolean(always, "\"always\"").value_or(false);
  handler.keyword = event != nullptr ? event->keyword : Symbol(*typed);
  handler.origin = formatted("{}:{}", program->where.file(), program->where.line());
  handler.run = program->every != 0 ? periodicStep : ruleStep;
  handler.runner = &ruleRunner;
  handler.context = program;
  rules.push_back({condition, then, otherwise, program});
}

void DefinedComponents::compileRules(const RuleContext& context) {
  for (Component& component : components_) {
    for (std::size_t index = 0; index < component.rules.size(); ++index) {
      const Rule& rule = component.rules[index];
      Checker(context, reader_, *component.type, component.type->handlers[index], *rule.program)
          .rule(rule.condition, rule.then, rule.otherwise);
    }
  }
}

}  // namespace rondel::detail
