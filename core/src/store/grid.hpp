#pragma once

#include <rondel/core/detail/rule_support.hpp>

#include "state/pool.hpp"
#include "state/slab.hpp"
#include "store/store.hpp"

namespace rondel::detail {

/// Where a component says that its entity is.
inline Point pointAt(const std::array<Axes::Axis, 3>& axes, const std::byte* component) {
  const auto along = [component](const Axes::Axis& axis) {
    if (axis.type == nullptr) return 0.0;
    const std::byte* member = component + axis.offset;
    return axis.type->kind == FieldType::Kind::float64 ? bitsAt<double>(member) : numberAt(*axis.type, member);
  };
  return {along(axes[0]), along(axes[1]), along(axes[2])};
}

/// Finds the entities near a point. It has square or cubic cells of each size that a search has needed, hashed into
/// buckets.
class SpatialGrid {
 public:
  SpatialGrid(const Store& store, TableName name)
      : store_(&store),
        levels_(name / 0),
        buckets_(name / 1),
        places_(name / 2),
        entries_(name / 3),
        count_(name / 4) {}

  /// Null while it is not kept.
  [[nodiscard]] Storage* storage() const { return levels_.empty() ? nullptr : &store_->numbered(levels_[0].storage); }
  void clear();

  /// These two add the watch of each bucket that changes to `changed`. The first follows one entity's component, and
  /// returns whether that has come, moved or gone.
  bool update(std::uint32_t slot, bool isThere, std::vector<Id>& changed);
  /// Makes the cells that a search with this radius needs.
  void prepare(const Axes& axes, double radius, std::vector<Id>& changed);
  /// Adds the slots that may be within the radius, and returns the buckets that it has looked in.
  std::span<const std::uint32_t> search(const Point& centre, double radius, std::vector<std::uint32_t>& slots);

  /// The watch that stands for a bucket, or 0.
  [[nodiscard]] Id watchOf(std::uint32_t bucket) const { return bucket < buckets_.size() ? buckets_[bucket].watch : 0; }
  void setWatch(std::uint32_t bucket, Id watch) { buckets_.edit(bucket).watch = watch; }

 private:
  /// Its cells are 2 to the power `exponent` wide.
  struct Level {
    double cellsPerUnit = 1;
    int exponent = 0;
    std::uint32_t storage = 0;
    std::array<Axes::Axis, 3> axes{};
  };
  using Cell = std::array<std::int64_t, 3>;
  struct Entry {
    std::uint32_t slot = 0;
    int exponent = 0;
  };
  struct Bucket {
    List entries{};
    Id watch = 0;
  };

  [[nodiscard]] Point pointOf(std::uint32_t slot) const;
  [[nodiscard]] std::uint32_t bucketOf(const Level& level, const Cell& cell) const;
  /// That of a point, moved so far along each axis that there is.
  static Cell cellOf(const Level& level, const Point& point, double shift = 0);
  void change(std::uint32_t slot, bool adds, std::vector<Id>& changed);
  void fill(std::vector<Id>& changed);

  const Store* store_;
  Table<Level> levels_;
  Table<Bucket> buckets_;
  /// Where each entity was when it was last seen.
  SlotTable<Point> places_;
  Slab<Entry> entries_;
  Table<std::uint32_t> count_;
  std::array<std::uint32_t, 64> searched_{};
};

}  // namespace rondel::detail
