#pragma once

// A `WorldImage` an entity at a time, so that saving or loading a large world never holds all of one.

#include <functional>
#include <rondel/core/world.hpp>

namespace rondel::detail {

/// `World::image`, without the entities.
WorldImage imageHeading(const World& world);
/// Calls `visit` for each entity that `World::image` would list.
void forRecords(const World& world, const std::function<void(WorldImage::Record)>& visit);

/// Some entities and their descendants, outside any world.
struct EntityTree {
  struct Node {
    Symbol prefab{};
    WorldImage::Record record{};
  };

  /// The world time that its timers go by.
  double time = 0;
  /// So many of the first have no parent among the rest.
  std::vector<Node> nodes{};
  std::size_t rootCount = 1;
  std::shared_ptr<const OlderPrefabs> olderPrefabs{};

  /// What makes it a tree that no world could have, or an empty string.
  [[nodiscard]] std::string fault() const;
  /// Makes null each handle that names none of its entities.
  void cutLoose();
};
/// There must be at least one entity, and all must live in one world. Throws `Error` for the world entity.
EntityTree treeOf(std::span<const Entity> entities);
/// Makes the twins of a tree that has no fault, as `World::copy` does, and returns them in the order of its nodes.
/// There are none if the parent is gone.
std::vector<Entity> plant(World& world, EntityTree tree, Entity parent);

/// The base of a field that modifiers have changed.
struct StatBase {
  std::uint32_t slot = 0;
  Symbol component{};
  Symbol field{};
  /// Empty for an entry of a map that only modifiers have put there.
  std::optional<double> base{};
  /// For a pool that holds other than what its modifiers make of its base: what they make of it.
  std::optional<double> unspent{};
};

/// Whether a component of this type can have a note of that name: see `WorldImage::Component::notes`.
bool isNoteOf(const TypeInfo& type, std::string_view note);
/// Whether a note is the world time from which a period counts.
bool isStartOfPeriod(std::string_view note);

/// Makes a snapshot from the parts of an image. Each call throws `Error` with what `WorldImage::fault` would say.
class SnapshotBuilder {
 public:
  /// The snapshot restores quickest into `target`, which may be null. It takes no entities from `heading`, which must
  /// outlive it.
  SnapshotBuilder(const Registry& registry, const World* target, const WorldImage& heading);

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
