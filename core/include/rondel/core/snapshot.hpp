#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <rondel/core/instance.hpp>
#include <string>
#include <vector>

namespace rondel {

namespace detail {
struct OlderPrefabs;
struct SnapshotData;
}  // namespace detail

/// A world's state, in memory and in the store's own layout: quick enough to take every frame. It may be restored any
/// number of times, into any world, and may outlive its own.
class Snapshot {
 public:
  /// Empty, for `World::save` to fill.
  Snapshot() = default;

 private:
  friend class World;
  friend struct detail::Access;
  /// Copies share it, and a save makes a new one unless it is the only owner.
  std::shared_ptr<detail::SnapshotData> data_;
};

/// A world's state by name, which depends on no layout and no order of registration. Save files are made from it.
struct WorldImage {
  /// A run of slots that serves one prefab.
  struct Block {
    static constexpr std::size_t size = 64;

    Symbol prefab{};
    /// For each slot, that of its entity or of the next that it will hold. 0 if it is retired.
    std::vector<std::uint32_t> generations{};
  };
  struct Component {
    Instance value;
    std::vector<Priority> priorities{};
    /// The world time at which it is removed.
    std::optional<double> expiry{};
    /// The fields that modifiers have changed, each with its base, in the order of their names. An entry of a map, such
    /// as "factors.fire", has none if only modifiers have put it there.
    std::vector<std::pair<Symbol, std::optional<double>>> bases{};
    /// The other numbers that the runtime keeps about it, such as the counts of its periods.
    std::vector<std::pair<Symbol, double>> notes{};
    /// The lasting component that comes back at `expiry`, without its modifiers.
    std::optional<Instance> covered{};
  };
  /// Where in a prefab's tree a child came from. It tells a rebase what is the prefab's, and what is the player's.
  struct Origin {
    /// The root of the tree. Empty if the entity came with no tree.
    Symbol prefab{};
    /// Its number in the order in which the tree is spawned, where the root is 0.
    std::uint32_t place = 0;
    /// The parent that it was spawned under. Null if the origin is only a guess, as for a save of version 2.
    Handle owner{};
  };
  /// A live entity.
  struct Record {
    Handle handle{};
    std::vector<Component> components{};
    /// Lower for an entity that was spawned earlier. Equals count in slot order.
    std::uint32_t birth = 0;
    std::vector<Handle> children{};
    Symbol role{};
    /// The world time at which its lifetime is up.
    std::optional<double> expiry{};
    Origin origin{};
  };

  double time = 0;
  std::uint64_t randomState = 0;
  std::vector<Block> blocks{};
  /// In slot order. The first is the world entity.
  std::vector<Record> entities{};
  std::shared_ptr<const detail::OlderPrefabs> olderPrefabs{};

  /// What makes it a state that no world could be in, or an empty string.
  [[nodiscard]] std::string fault() const;
};

}  // namespace rondel
