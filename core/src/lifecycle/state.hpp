#pragma once

#include <memory>
#include <rondel/core/detail/watching.hpp>
#include <rondel/core/trace.hpp>
#include <rondel/core/world.hpp>
#include <vector>

#include "dispatch/dispatcher.hpp"
#include "dispatch/listeners.hpp"
#include "dispatch/observers.hpp"
#include "lifecycle/clock.hpp"
#include "lifecycle/spawn_plans.hpp"
#include "registry/access.hpp"
#include "store/shapes.hpp"
#include "store/slots.hpp"
#include "store/vocabulary.hpp"

namespace rondel::detail {

/// The entities that were spawned while loops over entities ran, as a list for each page, newest first.
struct Nursery {
  struct Birth {
    std::uint32_t slot = 0;
    std::uint32_t older = 0;  // One more than the index, as is each of `newest`.
  };

  std::vector<Birth> births;
  std::vector<std::uint32_t> newest;
  std::uint32_t walks = 0;
};

/// All of a world. It only holds the parts; the work is in them, and in dispatcher.cpp and lifecycle.cpp.
struct State : Runtime {
  State(const Registry& registry, const WorldOptions& worldOptions);

  WorldOptions options;
  Vocabulary vocabulary;
  Slots store;
  Shapes shapes;
  SpawnPlans plans;
  Listeners listeners;
  Backlog backlog;
  Nursery nursery;
  Clock clock;
  Random random;

  /// The chains of a keyword that has no topic: an empty one for each shape.
  std::vector<Chain> noChains;
  struct Watcher {
    Tracer* tracer = nullptr;
    Interest interest{};
  };
  std::vector<Watcher> tracers;
  std::unique_ptr<Observers> observers;
  /// The entities whose `destroy` has begun, and those of them that have come to their detach hooks and take no more.
  std::vector<Handle> dying;
  std::vector<Handle> sealed;
  bool ending = false;
  /// Registries that define a component anew, and the entities that were spawned from their prefabs meanwhile.
  std::vector<Registry> postponed;
  std::vector<std::pair<Handle, std::shared_ptr<const PrefabData>>> spawnedEarly;
  /// How many updates and runs of the queue are under way.
  int ownWork = 0;
  /// Tells this world's snapshots from others', even after it is gone.
  std::shared_ptr<const void> identity = std::make_shared<char>();

  [[nodiscard]] Entity entity(Handle handle) { return {*this, handle}; }
  [[nodiscard]] const Shape& shapeOf(std::uint32_t slot) const { return shapes[slots[slot].shape]; }
  /// As messages call it: "knight#64".
  [[nodiscard]] std::string label(Handle handle) const;

  void adopt(const Registry& registry, Adoption how);
  /// Takes the new definitions that arrived while their old rules might have been running.
  void adoptPostponed();
  /// Throws `Error` inside a dispatch, a hook or a loop over entities.
  void requireIdle(std::string_view action) const;
  /// Whether a call made now comes from the game itself, perhaps in a loop over entities, and not from a handler or a
  /// hook.
  [[nodiscard]] bool gameIsCalling() const;
  /// Tells the tracers, if it is such a call.
  void traceCall(const TraceEntry& entry) const {
    if (tracing() && gameIsCalling()) trace(entry);
  }
  void trace(const TraceEntry& entry) const;
};

/// Marks work that the world does by itself, for as long as it lives.
class OwnWork {
 public:
  explicit OwnWork(State& state) : state_(&state) { ++state.ownWork; }
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;
  ~OwnWork() { --state_->ownWork; }

 private:
  State* state_;
};

inline State& stateOf(Runtime& world) { return static_cast<State&>(world); }
inline const State& stateOf(const Runtime& world) { return static_cast<const State&>(world); }
inline State& stateOf(const World& world) { return stateOf(Access::runtime(world)); }

}  // namespace rondel::detail
