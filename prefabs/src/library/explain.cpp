// Works out where a prefab's values came from by applying its edits once more, so that loading keeps no such record.

#include <algorithm>
#include <map>
#include <rondel/core/detail/description.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/prefabs/detail/explanation.hpp>
#include <rondel/prefabs/library.hpp>

#include "library/loader.hpp"
#include "rules/compile/words.hpp"
#include "rules/vm/builtins.hpp"

namespace rondel::detail {
namespace {

using Origins = std::map<std::string, std::vector<Explanation::Origin>>;

struct History {
  TypePtr type;
  Explanation::Origin attached;
  Origins origins;
  std::map<Symbol, int> priorities;
};

void record(Origins& origins, const std::string& name, const Edit& edit, const std::string& prefab) {
  const auto add = [&](const char* op) {
    origins[name].push_back({op + edit.value.str(), prefab, edit.place.location()});
  };
  switch (edit.op) {
    case Edit::Op::merge:
      for (const Edit& part : edit.parts) record(origins, name + '.' + part.key, part, prefab);
      break;
    case Edit::Op::each:
      for (const Edit& part : edit.parts) record(origins, name, part, prefab);
      break;
    case Edit::Op::add:
      add("$add ");
      break;
    case Edit::Op::multiply:
      add("$multiply ");
      break;
    case Edit::Op::append:
      add("$append ");
      break;
    case Edit::Op::remove:
      add("$remove ");
      break;
    default:
      origins.erase(name);
      if (edit.op == Edit::Op::set) add("");
  }
}

void record(std::map<Symbol, History>& histories, const ComponentEdit& edit, const std::string& prefab) {
  if (!edit.type) return;
  if (edit.removes) {
    histories.erase(edit.type->name);
    return;
  }
  History& history =
      histories.try_emplace(edit.type->name, History{edit.type, {"", prefab, edit.place.location()}, {}, {}})
          .first->second;
  for (const auto& change : edit.fields)
    record(history.origins, edit.type->fields[change.field].name.str(), change.edit, prefab);
  for (const auto& [moved, place] : edit.priorities) {
    history.priorities[moved.keyword] = moved.priority;
    history.origins["$priority." + moved.keyword.str()] = {{std::to_string(moved.priority), prefab, place.location()}};
  }
}

void addSettings(Explanation::Component& component, const std::string& name, const Value& value, Origins& origins) {
  if (value.kind() != Value::Kind::map || value.entries().empty()) {
    component.settings.push_back({name, value, origins[name]});
    return;
  }
  for (const auto& [key, item] : value.entries()) addSettings(component, (name + '.').append(key), item, origins);
}

void addHearers(const Prefab::Child& child, Explanation& explanation) {
  for (const auto& [value, moved] : child.prefab.parts()) {
    for (const HandlerInfo& handler : value.type()->handlers) {
      if (handler.of != Scope::parent && handler.of != Scope::any) continue;
      explanation.chains[handler.keyword].push_back({&handler, value.type()->name, priorityOf(handler, moved),
                                                     child.role.empty() ? Symbol(child.prefab.name()) : child.role});
    }
  }
}

/// What a mistake has left unknown is empty.
WordSummary summaryOf(const RuleWord& word) {
  if (word.kind == RuleWord::Kind::choices) return {word.kind, word.name.str(), word.definition.str(), word.doc};
  const bool isTable = word.kind == RuleWord::Kind::table;
  const lang::TypeRef type =
      isTable ? static_cast<const lang::Table*>(word.compiled.get())->type : lang::resultOf(word);
  return {word.kind, isTable ? word.name.str() : lang::usageOf(word), type ? nameOf(type) : "", word.doc};
}

}  // namespace

std::string_view docOfPrefab(const Library& library, std::string_view name) {
  const Definitions& definitions = dataOf(library).definitions;
  const std::optional<std::size_t> index = definitions.names().find(name);
  return index ? std::string_view(definitions.all()[*index].doc) : "";
}

const std::optional<Prefab>& worldOf(const Library& library) { return dataOf(library).world; }

const GivenSettings& settingsOf(const Library& library) { return dataOf(library).settings; }

std::vector<WordSummary> summarizeWords(const Registry& registry) {
  std::vector<WordSummary> all;
  for (const RuleWord& word : ruleWords(registry)) {
    if (word.kind <= RuleWord::Kind::choices) all.push_back(summaryOf(word));
  }
  return all;
}

std::optional<WordSummary> summarizeWord(const Registry& registry, RuleWord::Kind kind, std::string_view name) {
  if (const RuleWord* word = findRuleWord(registry, kind, name)) return summaryOf(*word);
  const std::string usage = kind == RuleWord::Kind::function ? lang::usageOfBuiltin(name) : "";
  if (usage.empty()) return std::nullopt;
  return WordSummary{kind, usage, {}, std::string(lang::docOfBuiltin(name))};
}

Explanation explain(const Library& library, std::string_view name) {
  const LibraryData* data = &dataOf(library);
  const std::size_t index = data->require(name);
  const Definition& definition = data->definitions.all()[index];
  Explanation explanation{definition.name.str(), definition.doc, definition.abstract, definition.place.location()};

  Draft draft;
  std::map<Symbol, History> histories;
  for (const std::size_t ancestor : Lineage(data->definitions).add(index)) {
    const Definition& giver = data->definitions.all()[ancestor];
    if (ancestor != index) explanation.ancestors.push_back(giver.name.str());
    for (const Edits& edits : giver.edits) {
      draft.apply(edits, nullptr);
      for (const ComponentEdit& edit : edits) record(histories, edit, giver.name.str());
    }
  }

  for (auto& [typeName, history] : histories) {
    Explanation::Component& component =
        explanation.components.emplace_back(Explanation::Component{history.type, history.attached});
    const std::vector<Value> values = draft.values(*history.type);
    for (std::size_t field = 0; field < values.size(); ++field) {
      addSettings(component, history.type->fields[field].name.str(), values[field], history.origins);
    }
    std::vector<Priority> moved;
    for (const auto& [keyword, priority] : history.priorities) {
      addSettings(component, "$priority." + keyword.str(), priority, history.origins);
      moved.push_back({keyword, priority});
    }
    for (const HandlerInfo& handler : history.type->handlers) {
      if (handler.pass) continue;
      explanation.chains[handler.keyword].push_back({&handler, typeName, priorityOf(handler, moved)});
    }
  }
  Report unheard;
  explanation.children = Trees(data->definitions, data->registry, unheard)
                             .make(definition.name, {}, index, {}, definition.place)
                             .children();
  for (const Prefab::Child& child : explanation.children) addHearers(child, explanation);
  // The links were added by holder, by component name and then as declared, which is how ties go.
  for (auto& [keyword, chain] : explanation.chains)
    std::ranges::stable_sort(chain, std::greater{}, &Explanation::Link::priority);
  return explanation;
}

}  // namespace rondel::detail
