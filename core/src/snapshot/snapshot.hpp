#pragma once

#include <rondel/core/snapshot.hpp>

#include "lifecycle/world_data.hpp"
#include "snapshot/local_components.hpp"
#include "snapshot/storage_copy.hpp"

namespace rondel::detail {

/// All of a world that a restore puts back. What follows from the state is in the tables too, so nothing is worked out
/// anew.
struct SnapshotData {
  explicit SnapshotData(const WorldData& world) : origin(world.identity), registry(world.registry.current()) {}

  /// The handler bits and the subscribers hold only in that world, and only while these two are as they were.
  std::shared_ptr<const void> origin;
  std::uint64_t layout = 0;
  std::uint64_t subscriptions = 0;
  /// The number of that world's latest trace entry.
  std::uint64_t traceEntries = 0;
  Registry registry;
  std::shared_ptr<const std::vector<TypePtr>> types;
  SlotWord concerns = 0;
  bool hasSlotExtras = false;

  double time = 0;
  Random random;
  Slots::Copy slots;
  std::deque<StorageCopy> storages;
  Tables::Copy tables;
  std::shared_ptr<const OlderPrefabs> olderPrefabs;
  /// Set if it was made from an image. Its stats are then still to be worked out, from these.
  std::optional<std::vector<StatBase>> bases;
  /// Set if that image was of another snapshot: the registry whose prefabs its entities came from.
  std::optional<Registry> earlierRegistry;
};

/// One that restores quickly into that world. Throws `Error` for an image that no world could have.
Snapshot snapshotOf(const World& target, const WorldImage& image);

/// `World::restore`, with a choice.
void restore(World& target, const Snapshot& snapshot, LocalTimers timers);

/// What `World::image` and `World::hash` gave when it was saved.
WorldImage imageOf(const SnapshotData& data);
std::uint64_t hashOf(const SnapshotData& data);

}  // namespace rondel::detail
