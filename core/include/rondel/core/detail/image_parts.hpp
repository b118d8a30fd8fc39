#pragma once

// A `WorldImage` an entity at a time, so that saving or loading a large world never holds all of one.

#include <functional>
#include <rondel/core/world.hpp>

namespace rondel::detail {

/// `World::image`, without the entities.
WorldImage imageHeading(const World& world);
/// Calls `visit` for each entity that `World::image` would list.
void forRecords(const World& world, const std::function<void(WorldImage::Record)>& visit);

/// The base of a field that modifiers have changed.
struct StatBase {
  std::uint32_t slot = 0;
  Symbol component{};
  Symbol field{};
  double base = 0;
};

/// Makes a snapshot from the parts of an image. Each call throws `Error` with what `WorldImage::fault` would say.
class SnapshotBuilder {
 public:
  /// It takes no entities from `heading`, which must outlive it.
  SnapshotBuilder(const Registry& registry, const WorldImage& heading);

  void add(const WorldImage::Record& entity);
  [[nodiscard]] Snapshot finish();

 private:
  const WorldImage* heading_;
  World staged_;
  std::optional<Handle> last_;
  /// Each entity's birth and slot.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> births_;
  /// What can be checked only once all entities are known.
  std::vector<std::pair<Handle, std::vector<Handle>>> families_;
  std::vector<StatBase> bases_;
};

}  // namespace rondel::detail
