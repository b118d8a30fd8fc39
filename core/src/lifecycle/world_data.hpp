#pragma once

#include <memory>
#include <rondel/core/world.hpp>
#include <vector>

#include "dispatch/dispatcher.hpp"
#include "lifecycle/agenda.hpp"
#include "lifecycle/clock.hpp"
#include "lifecycle/spawn_plans.hpp"
#include "registry/world_registry.hpp"
#include "stats/write_log.hpp"

namespace rondel::detail {

/// The world's signals. Made when the first slot connects; only signals.cpp knows what they are.
class Observers : public Tracer {
 public:
  virtual void spawned(Entity entity) = 0;
  virtual void destroyed(Entity entity) = 0;
  [[nodiscard]] virtual bool hearsDestroys() const = 0;
  virtual void restored(const std::vector<Entity>& arrivals) = 0;
  [[nodiscard]] virtual bool hearsRestores() const = 0;
};

/// All of a world. It owns the parts, and each of those is given only the others that it uses.
struct WorldData : WorldView {
  /// Its storages come in that order, as `Store::learn` has it.
  WorldData(const Registry& initial, const WorldOptions& worldOptions, std::span<const TypePtr> order);

  WorldOptions options;
  WorldRegistry registry;
  Tables tables;
  Slots slots;
  Store components;
  Family families;
  MovedPriorities priorities;
  Dispatcher dispatch;
  Stats statistics;
  WriteLog writeLog;
  SpawnPlans plans;
  Clock clock;
  Agenda agenda{*this};
  Random random;

  std::shared_ptr<const OlderPrefabs> olderPrefabs;
  /// Set if it has learnt another during the running preview, whose end notes the older prefabs.
  std::optional<Registry> registryBeforePreview;
  std::unique_ptr<Observers> observers;
  /// One for each depth that previews have reached.
  std::deque<Journal> journals;
  /// As `childIndexOf` has it.
  std::shared_ptr<void> childIndex;
  /// The frame of the running preview, if there is nothing but previews under it.
  const Frame* idleFrame = nullptr;
  /// How many previews the game has run since the last update or restore, which gives each other dice.
  std::uint64_t gamesPreviews = 0;
  /// The entities whose `destroy` has begun, those of them that take no more children, and those that have come to
  /// their detach hooks and take no more components.
  std::vector<Handle> dying;
  std::vector<Handle> childless;
  std::vector<Handle> sealed;
  /// The entities of the spawns that are running, one tree on top of another.
  std::vector<Handle> newborn;
  /// The copy whose attach hooks are running.
  Handle twin;
  bool ending = false;
  std::uint64_t updates = 0;
  /// Registries that define a component anew while its old rules may be running, and the entities that were spawned
  /// from their prefabs meanwhile.
  std::vector<Registry> postponed;
  std::vector<std::pair<Handle, std::shared_ptr<const PrefabData>>> spawnedEarly;
  /// Tells this world's snapshots from others', even after it is gone.
  std::shared_ptr<const void> identity = std::make_shared<char>();

  [[nodiscard]] Entity entity(Handle handle) { return {*this, handle}; }
  /// Throws `Error` inside a dispatch, a hook or a loop over entities.
  void requireIdle(std::string_view action) const;
  /// Throws `Error` wherever `requireIdle` does, and in a preview too.
  void requireNoPreview(std::string_view action) const;
  /// Must come before an entity, or any of its components or handler bits, comes or goes.
  void willReshape(std::uint32_t slot) const {
    if (journal != nullptr) journal->reshape(slot);
  }

  /// Learns what is new in another registry. Throws `Error`, and learns nothing, if the two disagree about a name.
  void adopt(const Registry& other, Adoption how);
  /// The registry that it would have after `adopt`. Throws `Error` if that would refuse.
  Registry checkedMerge(const Registry& other, Adoption how);
  /// Must come before a storage gets its first page.
  void use(Storage& storage) {
    if (!storage.inUse) dispatch.channels.use(std::array{&storage});
  }
  /// Does the work that needs no frame to be running, if none is, and there is any.
  void tidyIfIdle() {
    if (top == nullptr && dispatch.isUntidy()) runDeferred(*this);
  }
  void tidy();
  /// For when the state has been replaced.
  void forgetWhatIsNoState() {
    gamesPreviews = 0;
    childIndex.reset();
  }

 private:
  void learn(std::span<const TypePtr> order = {});
  void dropVoidPriorities();
  void adoptPostponed();
};

inline WorldData& dataOf(WorldView& world) { return static_cast<WorldData&>(world); }
inline WorldData& dataOf(const World& world) { return dataOf(Access::view(world)); }
/// Also finds the writes through pointers that were kept. The world must be idle.
inline void seeAllWrites(WorldData& world) {
  seeWrites(world);
  world.statistics.pollAll();
  world.statistics.settle();
}
/// `dataOf`, for a call that could show a write through a pointer.
inline WorldData& upToDate(const World& world) {
  seeWrites(dataOf(world));
  return dataOf(world);
}

}  // namespace rondel::detail
