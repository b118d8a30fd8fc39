#include "store/grid.hpp"

#include <algorithm>
#include <cmath>

namespace rondel::detail {
namespace {

/// All that is very far out shares the outermost cells.
std::int64_t cellOf(double position, double cellsPerUnit) {
  const double cell = std::floor(position * cellsPerUnit);
  return std::isnan(cell) ? 0 : static_cast<std::int64_t>(std::clamp(cell, -0x1p40, 0x1p40));
}

int exponentFor(double radius) { return std::ilogb(std::max(radius, 0x1p-10)) + 1; }

}  // namespace

void SpatialGrid::clear() {
  levels_.clear();
  buckets_.clear();
  places_.clear();
  entries_.clear();
  count_.clear();
}

SpatialGrid::Point SpatialGrid::pointOf(std::uint32_t slot) const {
  const std::byte* component = storage()->address(slot);
  return {bitsAt<double>(component + levels_[0].xOffset), bitsAt<double>(component + levels_[0].yOffset)};
}

std::uint32_t SpatialGrid::bucketOf(const Level& level, std::int64_t column, std::int64_t row) const {
  const std::uint64_t mixed = static_cast<std::uint64_t>(row * 64 + level.exponent) * 0x9e3779b97f4a7c15;
  return static_cast<std::uint32_t>((mixed >> 32U) + static_cast<std::uint64_t>(column)) & (buckets_.size() - 1);
}

void SpatialGrid::change(std::uint32_t slot, bool adds, std::vector<Id>& changed) {
  const Point point = adds ? places_.add(slot) = pointOf(slot) : places_[slot];
  for (const Level& level : levels_) {
    Bucket& bucket =
        buckets_.edit(bucketOf(level, cellOf(point.x, level.cellsPerUnit), cellOf(point.y, level.cellsPerUnit)));
    if (bucket.watch != 0) changed.push_back(bucket.watch);
    if (adds) {
      bucket.entries = entries_.insert(bucket.entries, bucket.entries.size, {slot, level.exponent});
      continue;
    }
    std::uint32_t index = 0;
    for (const Entry* entry = entries_[bucket.entries].data(); entry->slot != slot || entry->exponent != level.exponent;
         ++entry)
      ++index;
    bucket.entries = entries_.erase(bucket.entries, index);
  }
  if (!adds) places_.erase(slot);
  count_.edit(0) += adds ? 1 : ~0U;
}

bool SpatialGrid::update(std::uint32_t slot, bool isThere, std::vector<Id>& changed) {
  const Point* seen = places_.find(slot);
  if (seen == nullptr && !isThere) return false;
  if (seen != nullptr && isThere && digestOf(seen->x) == digestOf(pointOf(slot).x) &&
      digestOf(seen->y) == digestOf(pointOf(slot).y))
    return false;
  if (seen != nullptr) change(slot, false, changed);
  if (isThere) change(slot, true, changed);
  if (count_[0] * levels_.size() > buckets_.size()) fill(changed);
  return true;
}

void SpatialGrid::fill(std::vector<Id>& changed) {
  for (const Bucket& bucket : buckets_) {
    if (bucket.watch != 0) changed.push_back(bucket.watch);
  }
  std::uint32_t count = 0;
  for (const Page& page : storage()->pages) count += static_cast<std::uint32_t>(std::popcount(page.present));
  buckets_.clear();
  buckets_.push({}, std::bit_ceil(2 * count * levels_.size() + 16));
  places_.clear();
  entries_.clear();
  count_.clear();
  count_.push(0);
  storage()->forEach([&](std::uint32_t slot) { change(slot, true, changed); });
}

void SpatialGrid::prepare(const Plane& plane, double radius, std::vector<Id>& changed) {
  const int exponent = exponentFor(radius);
  if (std::ranges::count(levels_, exponent, &Level::exponent) != 0) return;
  levels_.push(
      {std::ldexp(1, -exponent), exponent, wholeStorage(*plane.storage).number(), plane.xOffset, plane.yOffset});
  fill(changed);
}

std::span<const std::uint32_t> SpatialGrid::search(double x, double y, double radius,
                                                   std::vector<std::uint32_t>& slots) {
  const int exponent = exponentFor(radius);
  const Level& level = *std::ranges::find(levels_, exponent, &Level::exponent);
  const double reach = radius * (1 + 1e-9);  // So that rounding loses nobody.
  const std::int64_t left = cellOf(x - reach, level.cellsPerUnit);
  const std::int64_t top = cellOf(y - reach, level.cellsPerUnit);
  std::uint32_t* end = searched_.data();
  for (std::int64_t column = left; column <= std::min(left + 3, cellOf(x + reach, level.cellsPerUnit)); ++column) {
    for (std::int64_t row = top; row <= std::min(top + 3, cellOf(y + reach, level.cellsPerUnit)); ++row) {
      const std::uint32_t bucket = bucketOf(level, column, row);
      if (std::find(searched_.data(), end, bucket) != end) continue;
      *end++ = bucket;
      for (const Entry& entry : entries_[buckets_[bucket].entries]) {
        if (entry.exponent == exponent) slots.push_back(entry.slot);
      }
    }
  }
  return {searched_.data(), end};
}

}  // namespace rondel::detail
