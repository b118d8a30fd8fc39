#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "lifecycle/world_data.hpp"

namespace rondel::detail {

// periods.cpp
void startPeriods(WorldData& world, std::uint32_t slot, Storage& storage);

// attachment.cpp
/// `reason` is for the trace.
bool removeComponent(WorldData& world, Handle entity, Storage& storage, std::string_view reason = {});
/// For one whose time is up. It is removed, unless it covers another.
void expireComponent(WorldData& world, Handle entity, Storage& storage);
/// For a component that is not linked.
void setPriorities(WorldData& world, std::uint32_t slot, const Storage& storage, std::span<const Priority> priorities);
/// For one that is linked.
void movePriorities(WorldData& world, std::uint32_t slot, const Storage& storage, std::span<const Priority> priorities);
/// Gives an entity the bits, concerns and priorities of a component that has just been put in its storage.
inline void noteAttached(WorldData& world, std::uint32_t slot, const Storage& storage,
                         std::span<const Priority> priorities) {
  storage.setHandlerBits(world.slotWords[slot], slot, true);
  world.slotWords[slot] |= storage.entityConcerns();
  if (!priorities.empty()) setPriorities(world, slot, storage, priorities);
}
/// Lets a component that is new hear others, modify them and count its periods, or ends that. The stats are then still
/// to be settled.
inline void link(WorldData& world, std::uint32_t slot, Storage& storage) {
  if (storage.modifiedScopes() != 0) world.families.noteScopes(slot, storage.modifiedScopes());
  world.dispatch.subscriptions.change(slot, storage, true);
  if (storage.modifies()) world.statistics.addHolder(slot, storage, true);
  if (storage.hasPeriods()) startPeriods(world, slot, storage);
}
inline void unlink(WorldData& world, std::uint32_t slot, Storage& storage) {
  world.dispatch.subscriptions.change(slot, storage, false);
  if (world.priorities.slots().has(slot)) world.priorities.set(slot, storage.name, {});
  if (world.statistics.follows(slot)) world.statistics.remove(slot, storage);
}
/// Gives a component the lasting one that it covers, or none.
void setCovered(WorldData& world, std::uint32_t slot, Storage& storage, std::optional<Instance> covered);
/// Takes a component out of its storage, and leaves its destructor for the end of the outermost dispatch.
RONDEL_INLINE void takeOut(WorldData& world, std::uint32_t slot, Storage& storage) {
  const auto takeFrom = [&](Storage& own) {
    if (world.journal != nullptr) world.journal->lose(own, slot);
    if (!own.trivial()) world.dispatch.deferred.lingering.emplace_back(&own, slot);
    own.remove(slot);
  };
  if (storage.covers(slot)) takeFrom(*storage.covered());
  takeFrom(storage);
  world.disturb();
}
/// Moves an old value aside, so that its members' destructors, which may do anything, do not run in mid-assignment.
void setAside(WorldData& world, Storage& storage, std::uint32_t slot);

/// Each does nothing if the hook has had its turn, or the component is gone.
void runAttachHook(WorldData& world, Handle entity, Storage& storage);
void runDetachHook(WorldData& world, Handle entity, Storage& storage);
void runLinkHooks(WorldData& world, Handle entity);

// kinship.cpp
/// The slot of one that may be given children, or else `Family::none`.
inline std::uint32_t asParent(const WorldData& world, Handle entity) {
  return world.alive(entity) && std::ranges::count(world.childless, entity) == 0 ? entity.slot : Family::none;
}
/// Throws `Error` if a tree of that height under that parent would be too deep, or one child too many.
void requireRoomUnder(const WorldData& world, std::uint32_t parent, std::size_t height);
/// Takes a child from its parent, if it has one, and puts it under another, if any, before that sibling. The stats are
/// then still to be settled.
void moveChild(WorldData& world, std::uint32_t child, std::uint32_t parent, std::uint32_t before = Family::none);

// older_prefabs.cpp
/// A registry's prefab of that name, if the world has another.
std::optional<Prefab> replacedPrefab(const WorldData& world, const Registry& source, Name name);
/// Notes that an entity, or the tree that it came with, is from that prefab. Not in a preview.
void addOlderPrefab(WorldData& world, Handle entity, const Prefab& prefab);
/// For when the entities are as they were under an `earlier` registry, whose prefabs the world may have replaced.
/// The slot 0 is left out when a registry is learnt, as that may be a second library with a "world" of its own.
void noteOlderPrefabs(WorldData& world, const Registry& earlier, std::uint32_t firstSlot = 1);

// renames.cpp
/// Gives entities, and the trees that they came with, the names that their prefabs have in a registry to come.
void followRenamedPrefabs(WorldData& world, const Registry& next);
/// Gives entities each component that a reload has renamed under its new name, with the values that they have.
void followRenamedComponents(World& world);
/// Renames the prefabs and the stats that fields name, as a Bonus does.
void followNamesInFields(World& world);

// update.cpp
/// Throws `RunawayError`, or gives that to `WorldOptions::onError`.
void refuseLongUpdate(const WorldData& world, const std::string& fault);

// destroy.cpp
/// Takes all that it has from an entity with no parent and no children. No hook runs, and the stats are still to be
/// settled.
void emptySlot(WorldData& world, std::uint32_t slot);
/// Ends an entity and its children, whatever its handlers and hooks throw. It needs a `DeferScope`.
void dismantle(WorldData& world, Handle entity, bool announce);
/// Runs the detach hooks of all entities, and disconnects their listeners.
void endWorld(WorldData& world) noexcept;

}  // namespace rondel::detail
