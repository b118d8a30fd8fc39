#pragma once

// One entity of a `WorldImage`: out of a world, and into one.

#include "lifecycle/world_data.hpp"

namespace rondel::detail {

/// Those of the live entities at some places of a page, in slot order, with the births that the world has for them.
std::vector<WorldImage::Record> recordsOf(WorldData& world, std::uint32_t page, Mask places);

/// What no entity could have, or an empty string.
std::string faultOfRecord(const WorldImage::Record& entity);
std::string faultAbout(Handle entity, std::string_view what);

/// Gives a slot that has nothing a record's components, role and origin. Nothing is linked, and no hook runs.
void putComponents(WorldData& world, std::uint32_t slot, const WorldImage::Record& entity);
/// Gives it the record's durations, periods and lifetime, and adds its bases to the list.
void putTimersAndBases(WorldData& world, std::uint32_t slot, const WorldImage::Record& entity,
                       std::vector<StatBase>& bases);

/// The names of a component's notes: a period's `since`, `done` and `length`, and a pool's `unspent`.
std::array<std::string, 3> notesOf(const Every& every);
std::string unspentNoteOf(Symbol pool);

}  // namespace rondel::detail
