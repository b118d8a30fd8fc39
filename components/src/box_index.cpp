#include "box_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace rondel::detail {
namespace {

bool isOrdinary(const Box& box) { return std::isfinite(box.right - box.left) && std::isfinite(box.bottom - box.top); }

std::int64_t cellOf(double position, double cellSize) {
  const double cell = std::floor(position / cellSize);
  return std::isnan(cell) ? 0 : static_cast<std::int64_t>(std::clamp(cell, -0x1p40, 0x1p40));
}

/// Steps of four keep the number of grids small.
double cellSizeFor(double extent, double typicalSize) {
  double size = typicalSize;
  while (size < extent) size *= 4;
  return size;
}

}  // namespace

std::uint32_t BoxIndex::Grid::bucketOf(std::int64_t column, std::int64_t row) const {
  // Neighbours in a row stay neighbours in the table, so a query reads a few short runs of memory.
  const std::uint64_t rowStart = (static_cast<std::uint64_t>(row) * 0x9e3779b97f4a7c15) >> 32U;
  return firstBucket + static_cast<std::uint32_t>((rowStart + static_cast<std::uint64_t>(column)) & (bucketCount - 1));
}

void BoxIndex::add(Handle entity, const Box& box) {
  if (isOrdinary(box)) items_.push_back({box, entity});
}

std::uint32_t BoxIndex::gridFor(const Box& box, double typicalSize) {
  const double width = cellSizeFor(box.right - box.left, typicalSize);
  const double height = cellSizeFor(box.bottom - box.top, typicalSize);
  auto grid = std::ranges::find_if(
      grids_, [&](const Grid& known) { return known.cellWidth == width && known.cellHeight == height; });
  if (grid == grids_.end()) grid = grids_.insert(grid, {width, height});
  ++grid->bucketCount;
  return static_cast<std::uint32_t>(grid - grids_.begin());
}

void BoxIndex::build(double typicalSize) {
  // Twice the size, so that boxes a little larger than typical still share the first grid.
  const double smallestCell = typicalSize > 0 && std::isfinite(typicalSize) ? 2 * typicalSize : 1;
  grids_.clear();
  for (Item& item : items_) item.grid = gridFor(item.box, smallestCell);
  std::uint32_t buckets = 0;
  for (Grid& grid : grids_) {
    grid.firstBucket = buckets;
    grid.bucketCount = std::bit_ceil(grid.bucketCount);
    buckets += grid.bucketCount;
  }

  // A counting sort. Each item goes by its top left corner.
  starts_.assign(buckets + 1, 0);
  for (Item& item : items_) {
    const Grid& grid = grids_[item.grid];
    item.bucket = grid.bucketOf(cellOf(item.box.left, grid.cellWidth), cellOf(item.box.top, grid.cellHeight));
    ++starts_[item.bucket];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  sorted_.resize(items_.size());
  for (const Item& item : items_) sorted_[--starts_[item.bucket]] = item;
}

void BoxIndex::collect(std::uint32_t firstBucket, std::uint32_t endBucket, const Box& box,
                       std::vector<Handle>& found) const {
  for (std::uint32_t index = starts_[firstBucket]; index < starts_[endBucket]; ++index) {
    if (sorted_[index].box.overlaps(box)) found.push_back(sorted_[index].entity);
  }
}

void BoxIndex::find(const Box& box, std::vector<Handle>& found) const {
  found.clear();
  if (!isOrdinary(box)) return;
  for (const Grid& grid : grids_) {
    // A box that reaches into this one has its corner at most one cell further left, and one further up.
    const std::int64_t left = cellOf(box.left, grid.cellWidth) - 1;
    const std::int64_t right = cellOf(box.right, grid.cellWidth);
    const std::int64_t top = cellOf(box.top, grid.cellHeight) - 1;
    const std::int64_t bottom = cellOf(box.bottom, grid.cellHeight);
    if (static_cast<double>(right - left + 1) * static_cast<double>(bottom - top + 1) >= grid.bucketCount) {
      collect(grid.firstBucket, grid.firstBucket + grid.bucketCount, box, found);
      continue;
    }
    for (std::int64_t row = top; row <= bottom; ++row) {
      for (std::int64_t column = left; column <= right; ++column) {
        const std::uint32_t bucket = grid.bucketOf(column, row);
        collect(bucket, bucket + 1, box, found);
      }
    }
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());  // Two cells may share a bucket.
}

}  // namespace rondel::detail
