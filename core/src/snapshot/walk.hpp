#pragma once

#include "lifecycle/world_data.hpp"

namespace rondel::detail {

/// The one list of what is state about entities, besides their slots and ages. Hashes and images are made from it, and
/// save files and comparisons from images. It tells `visit` of all that the entities of one page have, components
/// first.
template <class Visitor>
void walkState(WorldData& world, std::uint32_t page, Visitor& visit) {
  for (Storage* storage : world.components.onPage(page)) {
    if (storage->isCover() || storage->present(page) == 0) continue;
    visit.components(*storage, page);
    if (storage->covered() != nullptr) visit.components(*storage->covered(), page);
    storage->expiries.forPage(page, [&](std::uint32_t slot, double time) { visit.duration(slot, *storage, time); });
    Clock::forCounters(*storage, 0, [&](const Clock::Counter& counter) {
      counter.table().forPage(page, [&](std::uint32_t slot, const Period& period) {
        visit.period(slot, *storage, counter.every(), period);
      });
    });
  }
  forSlots(page, world.priorities.slots().page(page), [&](std::uint32_t slot) {
    for (const auto& [component, priority] : world.priorities[slot]) visit.priority(slot, component, priority);
  });
  auto& bases = perThread<std::vector<StatBase>>();
  bases.clear();
  forSlots(page, world.statistics.withWatches().page(page),
           [&](std::uint32_t slot) { world.statistics.copyBases(slot, bases); });
  for (const StatBase& base : bases) visit.base(base);
  world.families.members().forPage(
      page, [&](std::uint32_t slot, const Family::Member& member) { visit.family(slot, member); });
  world.families.roles.forPage(page, [&](std::uint32_t slot, Symbol role) { visit.role(slot, role); });
  world.families.origins.forPage(
      page, [&](std::uint32_t slot, const WorldImage::Origin& origin) { visit.origin(slot, origin); });
  world.clock.lifetimes.forPage(page, [&](std::uint32_t slot, double time) { visit.lifetime(slot, time); });
}

}  // namespace rondel::detail
