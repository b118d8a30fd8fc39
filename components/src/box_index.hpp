#pragma once

#include <cstdint>
#include <rondel/components/hitbox.hpp>
#include <vector>

namespace rondel::detail {

/// Finds the boxes that overlap a given one, in time that depends on how crowded that spot is, not on how many there
/// are.
///
/// Boxes of like width and height share a grid whose cells are at least their size, so a long wall and a bee each lie
/// in one cell of their own grid. The cells of all grids are hashed into one table. It keeps its memory between builds.
class BoxIndex {
 public:
  void clear() { items_.clear(); }
  void add(Handle entity, const Box& box);
  /// Call it between `add` and `find`. `typicalSize` is that of the boxes that will be asked about.
  void build(double typicalSize);
  /// Replaces `found`, in slot order.
  void find(const Box& box, std::vector<Handle>& found) const;

 private:
  struct Item {
    Box box;
    Handle entity;
    std::uint32_t grid = 0;
    std::uint32_t bucket = 0;
  };
  struct Grid {
    double cellWidth = 0;
    double cellHeight = 0;
    /// Its part of the table.
    std::uint32_t firstBucket = 0;
    std::uint32_t bucketCount = 0;

    [[nodiscard]] std::uint32_t bucketOf(std::int64_t column, std::int64_t row) const;
  };

  std::uint32_t gridFor(const Box& box, double typicalSize);
  void collect(std::uint32_t firstBucket, std::uint32_t endBucket, const Box& box, std::vector<Handle>& found) const;

  std::vector<Item> items_;
  std::vector<Grid> grids_;
  /// The items bucket by bucket, and where each bucket starts.
  std::vector<Item> sorted_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace rondel::detail
