#pragma once

#include <string>
#include <string_view>

#include "lifecycle/world_data.hpp"

namespace rondel::detail {

// attachment.cpp
/// `reason` is for the trace.
bool removeComponent(WorldData& world, Handle entity, Storage& storage, std::string_view reason = {});
/// For one whose time is up. It is removed, unless it covers another.
void expireComponent(WorldData& world, Handle entity, Storage& storage);
/// For a component that is not linked.
void setPriorities(WorldData& world, std::uint32_t slot, const Storage& storage, std::span<const Priority> priorities);
/// Gives an entity the bits, concerns and priorities of a component that has just been put in its storage.
inline void noteAttached(WorldData& world, std::uint32_t slot, const Storage& storage,
                         std::span<const Priority> priorities) {
  storage.setHandlerBits(world.slotWords[slot], slot, true);
  world.slotWords[slot] |= storage.entityConcerns();
  if (!priorities.empty()) setPriorities(world, slot, storage, priorities);
}
/// Lets a component that is new hear others, modify them and count its periods, or ends that. The stats are then still
/// to be settled.
void link(WorldData& world, std::uint32_t slot, Storage& storage);
void unlink(WorldData& world, std::uint32_t slot, Storage& storage);
/// Gives a component the lasting one that it covers, or none.
void setCovered(WorldData& world, std::uint32_t slot, Storage& storage, std::optional<Instance> covered);
/// Takes a component out of its storage, and leaves its destructor for the end of the outermost dispatch.
void takeOut(WorldData& world, std::uint32_t slot, Storage& storage);
/// Moves an old value aside, so that its members' destructors, which may do anything, do not run in mid-assignment.
void setAside(WorldData& world, Storage& storage, std::uint32_t slot);

/// Each does nothing if the hook has had its turn, or the component is gone.
void runAttachHook(WorldData& world, Handle entity, Storage& storage);
void runDetachHook(WorldData& world, Handle entity, Storage& storage);
void runLinkHooks(WorldData& world, Handle entity);

// kinship.cpp
/// The slot of one that may be given children, or else `Family::none`.
std::uint32_t asParent(const WorldData& world, Handle entity);
/// Throws `Error` if a tree of that height under that parent would be too deep.
void requireDepth(const WorldData& world, std::uint32_t parent, std::size_t height);
/// Takes a child from its parent, if it has one, and puts it under another, if any, before that sibling. The stats are
/// then still to be settled.
void moveChild(WorldData& world, std::uint32_t child, std::uint32_t parent, std::uint32_t before = Family::none);

// periods.cpp
void startPeriods(WorldData& world, std::uint32_t slot, Storage& storage);

// update.cpp
/// Throws `RunawayError`, or gives that to `WorldOptions::onError`.
void refuseLongUpdate(const WorldData& world, const std::string& fault);

// destroy.cpp
/// Ends an entity and its children, whatever its handlers and hooks throw. It needs a `DeferScope`.
void dismantle(WorldData& world, Handle entity, bool announce);
/// Runs the detach hooks of all entities, and disconnects their listeners.
void endWorld(WorldData& world) noexcept;

}  // namespace rondel::detail
