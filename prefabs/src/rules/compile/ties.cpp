#include "rules/compile/ties.hpp"

#include <algorithm>
#include <map>
#include <rondel/core/detail/priorities.hpp>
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

}  // namespace

void warnOfTies(const Prefab& prefab, Place place, Report& report, Ties& warned) {
  std::map<std::pair<Symbol, int>, std::vector<Link>> ties;
  for (const Prefab::Part& part : prefab.parts()) {
    for (const HandlerInfo& handler : part.value.type()->handlers) {
      if (handler.pass) continue;
      const int priority = priorityOf(handler, part.priorities);
      std::vector<Link>& tied = ties[{handler.keyword, priority}];
      const Link link{part.value.type()->name.view(), &handler};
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
