#pragma once

// The steps of a spawn, which a copy takes too.

#include <utility>

#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {

inline bool hasRoomFor(const WorldData& world, std::uint64_t entities) {
  return !world.options.capacity ||
         std::cmp_less_equal(world.slots.liveCount() - 1 + entities, *world.options.capacity);
}

/// The entities of one spawn, on top of `WorldData::newborn` for as long as this lives.
class NewEntities {
 public:
  explicit NewEntities(WorldData& world) : world_(&world), first_(world.newborn.size()) {}
  NewEntities(const NewEntities&) = delete;
  NewEntities& operator=(const NewEntities&) = delete;
  ~NewEntities() { world_->newborn.resize(first_); }

  [[nodiscard]] Handle root() const { return world_->newborn[first_]; }

  /// Calls `visit(entity)` for each that still lives.
  template <class Visit>
  RONDEL_INLINE void forEach(Visit visit) const {
    for (std::size_t index = first_, end = world_->newborn.size(); index < end; ++index) {
      if (const Handle entity = world_->newborn[index]; world_->alive(entity)) visit(entity);
    }
  }
  /// The caller will get no handle, so nobody could destroy them.
  void abort() const {
    forEach([&](Handle entity) { dismantle(*world_, entity, false); });
  }

 private:
  WorldData* world_;
  std::size_t first_;
};

/// Makes an entity with all its components, or none.
Handle place(WorldData& world, const SpawnPlan& plan, std::span<const Movable> given);
/// Puts an entity that has just been placed under its parent, if any, and links its components.
void linkNewborn(WorldData& world, std::uint32_t slot, std::uint32_t parent);
/// Runs their link hooks, and works out their stats.
void startNewborn(WorldData& world, const NewEntities& entities, Stats::Start start);
void runAttachHooks(WorldData& world, Handle entity);
/// Tells the world's observers of them, and dispatches `spawned`.
void announce(WorldData& world, const NewEntities& entities);

}  // namespace rondel::detail
