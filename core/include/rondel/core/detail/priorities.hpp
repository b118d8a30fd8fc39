#pragma once

#include <rondel/core/type_info.hpp>
#include <span>

namespace rondel::detail {

/// Why `$priority` cannot move this component's handler for this keyword, or an empty string.
std::string priorityFault(const TypeInfo& component, Name keyword);

/// Where a handler stands, given its component's moved priorities.
inline int priorityOf(const HandlerInfo& handler, std::span<const Priority> moved) {
  for (const Priority& one : moved) {
    if (one.keyword == handler.keyword) return one.priority;
  }
  return handler.priority;
}

}  // namespace rondel::detail
