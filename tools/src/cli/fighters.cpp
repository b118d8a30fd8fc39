#include "cli/fighters.hpp"

#include <algorithm>
#include <rondel/components.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/explanation.hpp>
#include <sstream>

#include "balance/ring.hpp"
#include "cli/progress.hpp"
#include "format.hpp"

namespace rondel::detail {
namespace {

constexpr std::uint64_t defaultRuns = 100;

struct Role {
  const char* component;
  const char* verb;
};
constexpr Role attacking{"Attack", "attack"};
constexpr Role defending{"Life", "be killed"};

Diagnostic about(const Library& library, const Prefab& prefab, std::string_view fault,
                 Diagnostic::Severity severity = Diagnostic::Severity::error) {
  return {severity, explain(library, prefab.name()).where, formatted("{} {}", quote(prefab.name()), fault)};
}

void requireRole(const Library& library, const Prefab& prefab, Role role) {
  if (prefab.findPart(role.component) == nullptr)
    throw LoadError({about(library, prefab, formatted("cannot {}: it has no {}", role.verb, role.component))});
}

bool lacksCooldown(const Prefab& prefab) { return !(prefab.getComponent<Attack>()->cooldown > 0); }

constexpr const char* stillborn = "is dead before the first attack: its health is 0, or it is destroyed as it spawns";

bool isStillborn(const Library& library, const Prefab& prefab) {
  World world(library.registry());
  return !(world.spawn(prefab).read(&Life::health) > 0);
}

/// A pattern is a name, or the start of some names and then `*`.
bool matches(std::string_view pattern, std::string_view name) {
  return name == pattern || (pattern.ends_with('*') && name.starts_with(pattern.substr(0, pattern.size() - 1)));
}

std::vector<std::string> patternsIn(const std::vector<std::string>& options, const Library& library) {
  if (options.empty()) return {"*"};
  std::vector<std::string> patterns;
  for (const std::string& option : options) {
    const char comma = library.findPrefab(option) ? '\0' : ',';  // A name may hold one.
    std::istringstream parts(option);
    for (std::string pattern; std::getline(parts >> std::ws, pattern, comma);)
      patterns.push_back(library.findPrefab(pattern) ? pattern : pattern.substr(0, pattern.find_last_not_of(' ') + 1));
  }
  return patterns.empty() ? std::vector<std::string>{""} : patterns;
}

std::vector<Prefab> choose(const Library& library, const std::vector<std::string>& patterns, Role role) {
  std::vector<Prefab> chosen;
  std::set<std::string_view> taken;
  for (const std::string& pattern : patterns) {
    for (const Prefab& prefab : library.prefabs()) {
      if (matches(pattern, prefab.name()) && prefab.findPart(role.component) != nullptr &&
          taken.insert(prefab.name()).second)
        chosen.push_back(prefab);
    }
  }
  return chosen;
}

void requireChosen(std::span<const Library> libraries, const std::vector<std::string>& options, Role role) {
  const Library& latest = libraries.back();
  for (const std::string& pattern : patternsIn(options, latest)) {
    if (std::ranges::any_of(libraries, [&](const Library& one) { return !choose(one, {pattern}, role).empty(); }))
      continue;
    if (!pattern.ends_with('*')) requireRole(latest, latest.prefab(pattern), role);
    throw Error(formatted("no prefab{} can {}: none has {}. For other kinds of fight, see simulate",
                          pattern == "*" ? "" : " named " + quote(pattern), role.verb, role.component));
  }
}

}  // namespace

std::string whyNoFights(std::span<const Library> libraries) {
  for (const Library& library : libraries) {
    for (const TypePtr& needed : {typeOf<Life>(), typeOf<Attack>()}) {
      if (isReplaced(library.registry(), *needed))
        return formatted(
            "these fights need the standard {0}, which the game's own {0} replaces: play yours as a scenario, "
            "with `rondel simulate`",
            needed->name.view());
    }
  }
  return {};
}

void requireFighters(const Request& request, std::span<const Library> libraries) {
  if (const std::string fault = whyNoFights(libraries); !fault.empty()) throw Error(fault);
  requireChosen(libraries, request.attackers, attacking);
  requireChosen(libraries, request.defenders, defending);
}

Matrix runMatrix(const Request& request, const Library& library, Console& console) {
  if (!whyNoFights({&library, 1}).empty()) return {};
  Matrix matrix{choose(library, patternsIn(request.attackers, library), attacking),
                choose(library, patternsIn(request.defenders, library), defending)};
  std::vector<Diagnostic> warnings;
  const auto severity = request.strict ? Diagnostic::Severity::error : Diagnostic::Severity::warning;
  for (const Prefab& prefab : matrix.attackers) {
    if (lacksCooldown(prefab))
      warnings.push_back(
          about(library, prefab, "has a cooldown of 0, so all its attacks land at once and take no time", severity));
  }
  for (const Prefab& prefab : matrix.defenders) {
    if (isStillborn(library, prefab)) warnings.push_back(about(library, prefab, stillborn, severity));
  }
  if (request.strict && !warnings.empty()) throw LoadError(std::move(warnings));
  console.show(warnings);
  Progress progress(console);
  return fillMatrix(std::move(matrix), library,
                    {request.runs.value_or(defaultRuns), request.seed.value_or(0), request.tick.value_or(defaultTick),
                     request.maxEntities, progress.crew(request)});
}

void requireDuellist(const Library& library, std::string_view name) {
  if (const std::string fault = whyNoFights({&library, 1}); !fault.empty()) throw Error(fault);
  const Prefab prefab = library.prefab(name);
  requireRole(library, prefab, attacking);
  requireRole(library, prefab, defending);
  if (isStillborn(library, prefab)) throw LoadError({about(library, prefab, stillborn)});
  if (lacksCooldown(prefab)) {
    throw LoadError({about(library, prefab,
                           "has a cooldown of 0, so all its attacks would land at once: give its Attack a cooldown")});
  }
}

}  // namespace rondel::detail
