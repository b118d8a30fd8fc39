#include "editor/completion.hpp"

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>
#include <unordered_set>

#include "editor/positions.hpp"
#include "editor/probes.hpp"
#include "rules/vm/builtins.hpp"
#include "scenario/steps.hpp"

namespace rondel::detail {
namespace {

/// With more than this, only some are given.
constexpr std::size_t mostCompletions = 300;

/// Loads a probe on top of what the last load has made.
Library loadProbe(const Registry& registry, const std::filesystem::path& file, std::string text, NameLog& log) {
  const MemoryFiles files{{file, std::move(text)}};
  const LoadOptions options{.files = &files};
  log.isProbe = true;
  Loader loader(registry, options, &log);
  std::vector<Diagnostic> unheard;
  catchInto(unheard, [&] {
    loader.files.add(file);
    finishScenario(loader, file, options);
  });
  return loader.partial();
}

/// The names of a scope that a library knows.
std::vector<std::string_view> namesIn(const Library& library, NameScope scope) {
  const Registry& registry = library.registry();
  std::vector<std::string_view> names;
  const auto addWords = [&](RuleWord::Kind kind) {
    for (const RuleWord& word : ruleWords(registry)) {
      if (word.kind == kind) names.push_back(word.name.view());
    }
  };
  if (scope.kind == NameKind::component) {
    for (const TypePtr& type : registry.components()) names.push_back(type->name.view());
  } else if (const TypePtr type = scope.kind == NameKind::field ? registry.findComponent(scope.owner) : nullptr) {
    for (const Field& field : type->fields) names.push_back(field.name.view());
  } else if (scope.kind == NameKind::keyword) {
    for (const EventInfo& event : registry.events()) names.push_back(event.keyword.view());
  } else if (scope.kind == NameKind::value || scope.kind == NameKind::prefab) {
    const Names values = valueNames(registry.findEvent(scope.owner));
    const auto all = (scope.kind == NameKind::value ? values : dataOf(library).definitions.names()).all();
    names.assign(all.begin(), all.end());
  } else if (scope.kind == NameKind::function) {
    addWords(RuleWord::Kind::function);
    for (const lang::Builtin& builtin : lang::builtins()) names.push_back(builtin.name);
  } else if (scope.kind == NameKind::table || scope.kind == NameKind::choices) {
    addWords(scope.kind == NameKind::table ? RuleWord::Kind::table : RuleWord::Kind::choices);
  }
  return names;
}

/// Whether a name has the typed letters in their order, in any case, which is how editors choose.
bool fitsTyped(std::string_view name, std::string_view typed) {
  for (const char letter : name) {
    if (!typed.empty() && (letter | 0x20) == (typed.front() | 0x20)) typed.remove_prefix(1);
  }
  return typed.empty();
}

class Candidates {
 public:
  Candidates(const Analysis& names, const NameLog& log, const Library& probe) {
    for (const auto& [scope, given] : log.offers) {
      for (const std::string& name : given) all_.emplace_back(scope, name);
      for (const Library* library : {&probe, &names.library}) {
        for (const std::string_view name : namesIn(*library, scope)) all_.emplace_back(scope, name);
      }
      for (const Mention& mention :
           scope.kind == NameKind::word ? std::span(names.log.mentions) : std::span<const Mention>()) {
        if (mention.key.scope == scope) all_.emplace_back(scope, mention.key.name.view());
      }
    }
  }

  /// Each name once. If there are too many, those that start with what is typed come first, then those that fit it.
  std::vector<NameKey> chosen(std::string_view typed, bool& isPartial) const {
    std::vector<NameKey> keys;
    const auto gather = [&](auto wants) {
      for (const auto& [scope, name] : all_) {
        if (keys.size() > mostCompletions) return;
        if (wants(name) && !NameLog::hasCursor(name) && taken_.insert(name).second) keys.push_back({scope, name});
      }
    };
    gather([](std::string_view) { return true; });
    isPartial = keys.size() > mostCompletions;
    if (!isPartial) return keys;
    keys.clear();
    taken_.clear();
    gather([&](std::string_view name) { return name.starts_with(typed); });
    gather([&](std::string_view name) { return fitsTyped(name, typed); });
    return keys;
  }

 private:
  std::vector<std::pair<NameScope, std::string_view>> all_;
  mutable std::unordered_set<std::string_view> taken_;
};

}  // namespace

NamedThing thingOf(const NameKey& key, const NameLog& log, const Library& library) {
  NamedThing thing{key.scope.kind, key.scope.owner, key.name.str()};
  if (const auto type = log.types.find(key); type != log.types.end()) thing.about = type->second;
  if (thing.kind == NameKind::prefab) thing.about = docOfPrefab(library, thing.name);
  return thing;
}

Completions completionsAt(const Analysis& names, const std::filesystem::path& file, std::string_view text,
                          TextPosition position) {
  const std::size_t cursor = offsetIn(text, position);
  Probes probes = (isSheet(file) ? probesOfSheet : isRulesFile(file) ? probesOfRules : probesOfJson)(text, cursor);
  for (std::string& probe : probes.texts) {
    NameLog log;
    const Library library = loadProbe(names.library.registry(), file, std::move(probe), log);
    if (log.offers.empty()) continue;

    const std::string_view line = text.substr(0, cursor).substr(text.substr(0, cursor).find_last_of("\r\n") + 1);
    std::size_t typed = line.ends_with(log.typedSoFar) ? log.typedSoFar.size() : 0;
    while (typed < line.size() && nameSize(line.substr(line.size() - typed - 1, 1)) != 0) ++typed;
    const TextPosition end{position.line, utf16Units(line)};
    Completions found{{{end.line, end.character - utf16Units(line.substr(line.size() - typed))}, end},
                      {},
                      names.library,
                      probes.needsQuotes};
    for (const NameKey& key : Candidates(names, log, library).chosen(log.typedSoFar, found.isPartial))
      found.things.push_back(thingOf(key, log, names.library));
    return found;
  }
  return {};
}

}  // namespace rondel::detail
