#pragma once

#include <string_view>

#include "lifecycle/state.hpp"

namespace rondel::detail {

/// `reason` is for the trace.
bool removeComponent(State& state, Handle entity, Storage& storage, std::string_view reason = {});
/// Runs the detach hooks of all entities, and disconnects their listeners.
void endWorld(State& state) noexcept;

/// Whether an entity of this shape can change with nobody to tell and nothing to wait for.
inline bool isQuiet(const State& state, std::uint32_t shape) {
  return shape < state.plainShapes && state.shapes[shape].quiet;
}

/// Each does nothing if the hook has had its turn, or the component is gone.
void runAttachHook(State& state, Handle entity, Storage& storage);
void runDetachHook(State& state, Handle entity, Storage& storage);
void runLinkHooks(State& state, Handle entity);

/// Moves an old value aside, so that its members' destructors, which may do anything, do not run in mid-assignment.
inline void setAside(State& state, Storage& storage, std::uint32_t slot) {
  state.backlog.replaced.push_back(Access::moveOut(storage.typePtr(), storage.address(slot)));
  state.disturb();
}

/// Takes a component out of its storage, and leaves its destructor for the end of the outermost dispatch.
inline void takeOut(State& state, std::uint32_t slot, Storage& storage) {
  if (!storage.trivial()) state.backlog.lingering.emplace_back(&storage, slot);
  storage.remove(slot);
}

}  // namespace rondel::detail
