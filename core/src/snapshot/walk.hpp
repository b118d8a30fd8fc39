#pragma once

#include "lifecycle/world_data.hpp"

namespace rondel::detail {

/// The one list of what is state about entities, besides their slots and ages. Hashes, packets and images are made from
/// it, and copies, save files and comparisons from images. It tells `visit` of all that the entities at some places of
/// a page have, components first.
template <class Visitor>
void walkState(WorldData& world, std::uint32_t page, Mask places, Visitor& visit) {
  const auto forRows = [&](const auto& table, auto visitRow) {
    table.forPage(page, [&](std::uint32_t slot, const auto& row) {
      if ((places & bitOf(slot)) != 0) visitRow(slot, row);
    });
  };
  const auto visitComponents = [&](const Storage* storage) {
    if (storage != nullptr && (storage->present(page) & places) != 0)
      visit.components(*storage, page, storage->present(page) & places);
  };
  for (Storage* storage : world.components.onPage(page)) {
    if (storage->isCover() || storage->type().isLocal || storage->present(page) == 0) continue;
    visitComponents(storage);
    visitComponents(storage->covered());
    forRows(storage->expiries, [&](std::uint32_t slot, double time) { visit.duration(slot, *storage, time); });
    Clock::forCounters(*storage, 0, [&](const Clock::Counter& counter) {
      forRows(counter.table(),
              [&](std::uint32_t slot, const Period& period) { visit.period(slot, *storage, counter.every(), period); });
    });
  }
  forSlots(page, world.priorities.slots().page(page) & places, [&](std::uint32_t slot) {
    for (const auto& [component, priority] : world.priorities[slot]) {
      if (!world.components.storage(component).type().isLocal) visit.priority(slot, component, priority);
    }
  });
  auto& bases = perThread<std::vector<StatBase>>();
  bases.clear();
  forSlots(page, world.statistics.withWatches().page(page) & places,
           [&](std::uint32_t slot) { world.statistics.copyBases(slot, bases); });
  for (const StatBase& base : bases) visit.base(base);
  forRows(world.families.members(),
          [&](std::uint32_t slot, const Family::Member& member) { visit.family(slot, member); });
  forRows(world.families.roles, [&](std::uint32_t slot, Symbol role) { visit.role(slot, role); });
  forRows(world.families.origins,
          [&](std::uint32_t slot, const WorldImage::Origin& origin) { visit.origin(slot, origin); });
  forRows(world.clock.lifetimes, [&](std::uint32_t slot, double time) { visit.lifetime(slot, time); });
}

}  // namespace rondel::detail
