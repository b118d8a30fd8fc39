#pragma once

#include <cstdint>
#include <rondel/components/hitbox.hpp>
#include <span>
#include <vector>

namespace rondel::detail {

/// Finds the boxes that may overlap a given one, in time that depends on how crowded that spot is, not on how many
/// there are.
///
/// Boxes of like width and height share a grid whose cells are at least their size, so a long wall and a bee each lie
/// in one cell of their own grid. The cells of all grids are hashed into one table. It keeps its memory between builds.
class BoxIndex {
 public:
  void clear() { items_.clear(); }
  /// `note` is the caller's, and comes back in `forEach`.
  void add(Handle entity, const Box& box, std::uint32_t note);
  /// Call it between `add` and `find`. `typicalSize` is that of the boxes that will be asked about.
  void build(double typicalSize);
  /// In slot order, and good until the next call. It may include boxes that come within rounding of this one.
  std::span<const Handle> find(const Box& box);
  /// Calls `visit(note, entity, findNear)` for each box, where `findNear()` is `find` for that box. Boxes that lie side
  /// by side come one after another, so this reads the index in order, where queries in any other order jump about.
  template <class Visit>
  void forEach(Visit visit) {
    for (const Item& item : sorted_) visit(item.note, item.entity, [&] { return find(item.outline); });
  }

 private:
  /// In floats, from `origin_`: half the memory to search. Rounding never parts two edges that touched.
  struct Outline {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;
  };
  struct Item {
    Outline outline;
    Handle entity;
    std::uint32_t note = 0;
  };
  struct Grid {
    /// Powers of two, so that scaling is exact.
    double columnsPerUnit = 0;
    double rowsPerUnit = 0;
    /// Its part of the table.
    std::uint32_t firstBucket = 0;
    std::uint32_t bucketCount = 0;

    [[nodiscard]] std::uint32_t bucketOf(std::int64_t column, std::int64_t row) const;
  };

  [[nodiscard]] Outline outlineOf(const Box& box) const;
  std::span<const Handle> find(const Outline& own);
  std::uint32_t gridFor(const Outline& outline, double finest);
  template <class Visit>
  void forBuckets(const Outline& outline, Visit visit) const;

  Box origin_;
  std::vector<Item> items_;
  /// For each item: its grid, then its bucket, and then its place in `sorted_`.
  std::vector<std::uint32_t> homes_;
  std::vector<Handle> found_;
  std::vector<Grid> grids_;
  /// The items bucket by bucket, and where each bucket starts.
  std::vector<Item> sorted_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace rondel::detail
