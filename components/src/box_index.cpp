#include "box_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <rondel/core/detail/compiler.hpp>

namespace rondel::detail {
namespace {

bool isOrdinary(const Box& box) { return std::isfinite(box.right - box.left) && std::isfinite(box.bottom - box.top); }

std::int64_t cellOf(double position, double cellsPerUnit) {
  const double scaled = std::clamp(position * cellsPerUnit, -0x1p40, 0x1p40);
  const auto cell = static_cast<std::int64_t>(scaled);
  return cell - (scaled < static_cast<double>(cell) ? 1 : 0);
}

/// Steps of four keep the number of grids small.
double cellsPerUnitFor(double extent, double finest) {
  while (extent * finest > 1) finest /= 4;
  return finest;
}

}  // namespace

std::uint32_t BoxIndex::Grid::bucketOf(std::int64_t column, std::int64_t row) const {
  // Neighbours in a row stay neighbours in the table, so a query reads a few short runs of memory.
  const std::uint64_t rowStart = (static_cast<std::uint64_t>(row) * 0x9e3779b97f4a7c15) >> 32U;
  return firstBucket + static_cast<std::uint32_t>((rowStart + static_cast<std::uint64_t>(column)) & (bucketCount - 1));
}

BoxIndex::Outline BoxIndex::outlineOf(const Box& box) const {
  const auto from = [](double origin, double edge) {
    return static_cast<float>(std::clamp(edge - origin, -1e38, 1e38));
  };
  return {from(origin_.left, box.left), from(origin_.top, box.top), from(origin_.left, box.right),
          from(origin_.top, box.bottom)};
}

void BoxIndex::add(Handle entity, const Box& box, std::uint32_t note) {
  if (!isOrdinary(box)) return;
  if (items_.empty()) origin_ = box;
  items_.push_back({outlineOf(box), entity, note});
}

std::uint32_t BoxIndex::gridFor(const Outline& outline, double finest) {
  const double columns = cellsPerUnitFor(double{outline.right} - outline.left, finest);
  const double rows = cellsPerUnitFor(double{outline.bottom} - outline.top, finest);
  auto grid = std::ranges::find_if(
      grids_, [&](const Grid& known) { return known.columnsPerUnit == columns && known.rowsPerUnit == rows; });
  if (grid == grids_.end()) grid = grids_.insert(grid, {columns, rows});
  ++grid->bucketCount;
  return static_cast<std::uint32_t>(grid - grids_.begin());
}

void BoxIndex::build(double typicalSize) {
  // Cells a little larger than the typical box, so that most boxes share the first grid.
  const double finest =
      std::isnormal(typicalSize) ? std::ldexp(1, -std::clamp(std::ilogb(typicalSize) + 1, -100, 100)) : 1;
  grids_.clear();
  homes_.clear();
  for (const Item& item : items_) homes_.push_back(gridFor(item.outline, finest));
  std::uint32_t buckets = 0;
  for (Grid& grid : grids_) {
    grid.firstBucket = buckets;
    grid.bucketCount = std::bit_ceil(grid.bucketCount);
    buckets += grid.bucketCount;
  }

  // A counting sort. Each item goes by its top left corner. The loops are short, so that their cache misses overlap.
  starts_.assign(buckets + 1, 0);
  for (std::size_t index = 0; index < items_.size(); ++index) {
    const Grid& grid = grids_[homes_[index]];
    const Outline& outline = items_[index].outline;
    homes_[index] = grid.bucketOf(cellOf(outline.left, grid.columnsPerUnit), cellOf(outline.top, grid.rowsPerUnit));
  }
  for (const std::uint32_t home : homes_) ++starts_[home];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  sorted_.resize(items_.size());
  for (std::uint32_t& home : homes_) home = --starts_[home];
  for (std::size_t index = 0; index < items_.size(); ++index) {
    if (index + 16 < items_.size()) prefetchLine(&sorted_[homes_[index + 16]]);
    sorted_[homes_[index]] = items_[index];
  }
}

/// Calls `visit(first, end)` for runs of buckets that together hold every box that reaches into the outline.
template <class Visit>
void BoxIndex::forBuckets(const Outline& outline, Visit visit) const {
  for (const Grid& grid : grids_) {
    // Such a box has its corner at most one cell further left, and one further up.
    const std::int64_t left = cellOf(outline.left, grid.columnsPerUnit) - 1;
    const std::int64_t columns = cellOf(outline.right, grid.columnsPerUnit) - left + 1;
    const std::int64_t top = cellOf(outline.top, grid.rowsPerUnit) - 1;
    const std::int64_t bottom = cellOf(outline.bottom, grid.rowsPerUnit);
    const std::uint32_t gridEnd = grid.firstBucket + grid.bucketCount;
    if (static_cast<double>(columns) * static_cast<double>(bottom - top + 1) >= grid.bucketCount) {
      visit(grid.firstBucket, gridEnd);
      continue;
    }
    for (std::int64_t row = top; row <= bottom && columns > 0; ++row) {
      const std::uint32_t first = grid.bucketOf(left, row);
      const std::uint32_t end = first + static_cast<std::uint32_t>(columns);
      visit(first, std::min(end, gridEnd));
      if (end > gridEnd) visit(grid.firstBucket, end - grid.bucketCount);
    }
  }
}

std::span<const Handle> BoxIndex::find(const Box& box) {
  return isOrdinary(box) ? find(outlineOf(box)) : std::span<const Handle>();
}

std::span<const Handle> BoxIndex::find(const Outline& own) {
  std::size_t count = 0;
  forBuckets(own, [&](std::uint32_t first, std::uint32_t end) {
    const std::span<const Item> items(sorted_.data() + starts_[first], starts_[end] - starts_[first]);
    if (found_.size() < count + items.size()) found_.resize(count + items.size());
    for (const auto& [other, entity, note] : items) {
      // With no branch, as none of the four could be predicted.
      found_[count] = entity;
      count += static_cast<std::size_t>(int{other.left <= own.right} & int{own.left <= other.right} &
                                        int{other.top <= own.bottom} & int{own.top <= other.bottom});
    }
  });
  const std::span<Handle> found(found_.data(), count);
  std::sort(found.begin(), found.end());
  return {found.begin(), std::unique(found.begin(), found.end())};  // Two rows may share a bucket.
}

}  // namespace rondel::detail
