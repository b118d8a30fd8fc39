#include "rules/compile/ties.hpp"

#include <algorithm>
#include <map>
#include <rondel/core/detail/description.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

struct Link {
  std::string_view component;
  const HandlerInfo* handler = nullptr;
};

std::string conflictOf(const Link& first, const Link& second) {
  const auto& writes = first.handler->effects.writes;
  const auto both = std::ranges::find_first_of(writes, second.handler->effects.writes);
  if (both != writes.end()) return formatted("both write {}", both->view());
  for (const auto& [one, other] : {std::pair(first, second), std::pair(second, first)}) {
    const auto& written = one.handler->effects.writes;
    if (const auto read = std::ranges::find_first_of(written, other.handler->effects.reads); read != written.end())
      return formatted("{} writes {}, which {} reads", one.component, read->view(), other.component);
    if (one.handler->effects.stops && !other.handler->always)
      return formatted("{} can stop {}", one.component, other.component);
  }
  return {};
}

/// Among equals an entity's own handlers come first, so what an item writes for Life at Life's priority comes too late.
void warnIfLate(const Link& hearer, int priority, const Registry& registry, Place place, Report& report, Ties& warned) {
  for (const TypePtr& type : registry.components()) {
    for (const HandlerInfo& own :
         type->definition.isNull() ? std::span(type->handlers) : std::span<const HandlerInfo>()) {
      if (own.hearsOthers() || own.keyword != hearer.handler->keyword || own.priority != priority) continue;
      const auto& written = hearer.handler->effects.writes;
      const auto isRead = [&](Symbol path) {
        return path.view().starts_with("event.") && std::ranges::count(own.effects.reads, path) != 0;
      };
      const auto read = std::ranges::find_if(written, isRead);
      if (read == written.end() || !warned.emplace(&own, hearer.handler).second) continue;
      report.warning(
          place,
          formatted("{0} writes {1} of another's {2} only after that one's {3} has read it, as both have priority {4}: "
                    "give {0} a higher one",
                    hearer.component, read->view(), quote(own.keyword.view()), type->name.view(), priority));
    }
  }
}

}  // namespace

void warnOfTies(const Prefab& prefab, const Registry& registry, Place place, Report& report, Ties& warned) {
  for (const Prefab::Child& child : prefab.children()) {
    if (child.prefab.name().empty()) warnOfTies(child.prefab, registry, place, report, warned);
  }
  std::map<std::pair<Symbol, int>, std::vector<Link>> ties;
  for (const Prefab::Part& part : prefab.parts()) {
    for (const HandlerInfo& handler : part.value.type()->handlers) {
      if (handler.pass) continue;
      const int priority = priorityOf(handler, part.priorities);
      std::vector<Link>& tied = ties[{handler.keyword, priority}];
      const Link link{part.value.type()->name.view(), &handler};
      if (handler.hearsOthers()) warnIfLate(link, priority, registry, place, report, warned);
      for (const Link& earlier : tied) {
        const std::string conflict = earlier.component != link.component && earlier.handler->of == handler.of &&
                                             earlier.handler->as == handler.as
                                         ? conflictOf(earlier, link)
                                         : "";
        if (conflict.empty() || !warned.emplace(earlier.handler, link.handler).second) continue;
        report.warning(
            place,
            formatted("{0} and {1} tie at priority {2} on {3}, and their order changes the result: {4}. {0} runs first "
                      "only by its name; give one another priority",
                      earlier.component, link.component, priority, quote(handler.keyword.view()), conflict));
      }
      tied.push_back(link);
    }
  }
}

}  // namespace rondel::detail
