#include "trace/trace_filter.hpp"

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>

namespace rondel::detail {
namespace {

/// The slots that an entity and its descendants have on a page.
Mask familyIn(std::uint32_t page, const WorldView& world, Handle entity) {
  Mask mask = bitIn(page, entity.slot);
  for (Handle child = firstChild(world, entity); child; child = nextSibling(world, child))
    mask |= familyIn(page, world, child);
  return mask;
}

}  // namespace

bool TraceFilter::isFocused(const WorldView& world, Handle entity) const {
  while (entity && std::ranges::count(focus, entity) == 0) entity = parentHandle(world, entity);
  return static_cast<bool>(entity);
}

bool TraceFilter::startsWith(std::string_view keyword) const {
  return only.empty() || std::ranges::count(only, keyword) != 0;
}

bool TraceFilter::passesOver(std::string_view keyword) const { return std::ranges::count(passedOver, keyword) != 0; }

Mask TraceFilter::slotsOn(const WorldView& world, std::uint32_t page, Name keyword) const {
  if (!startsWith(keyword.view()) || passesOver(keyword.view())) return 0;
  Mask mask = focus.empty() ? fullPage : 0;
  for (const Handle entity : focus) mask |= familyIn(page, world, entity);
  return mask;
}

}  // namespace rondel::detail
