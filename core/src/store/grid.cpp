#include "store/grid.hpp"

#include <algorithm>
#include <cmath>

namespace rondel::detail {
namespace {

/// All that is very far out shares the outermost cells.
std::int64_t cellAlong(double position, double cellsPerUnit) {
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

Point SpatialGrid::pointOf(std::uint32_t slot) const { return pointAt(levels_[0].axes, storage()->address(slot)); }

SpatialGrid::Cell SpatialGrid::cellOf(const Level& level, const Point& point, double shift) {
  const auto along = [&](std::size_t axis) { return cellAlong(point[axis] + shift, level.cellsPerUnit); };
  return {along(0), along(1), level.axes[2].type != nullptr ? along(2) : 0};
}

std::uint32_t SpatialGrid::bucketOf(const Level& level, const Cell& cell) const {
  const auto [column, row, layer] = cell;
  const std::uint64_t mixed = static_cast<std::uint64_t>(row * 64 + level.exponent) * 0x9e3779b97f4a7c15 +
                              static_cast<std::uint64_t>(layer) * 0xd6e8feb86659fd93;
  return static_cast<std::uint32_t>((mixed >> 32U) + static_cast<std::uint64_t>(column)) & (buckets_.size() - 1);
}

void SpatialGrid::change(std::uint32_t slot, bool adds, std::vector<Id>& changed) {
  const Point point = adds ? places_.add(slot) = pointOf(slot) : places_[slot];
  for (const Level& level : levels_) {
    Bucket& bucket = buckets_.edit(bucketOf(level, cellOf(level, point)));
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
  const auto isSame = [](double a, double b) { return digestOf(a) == digestOf(b); };
  if (seen != nullptr && isThere && std::ranges::equal(*seen, pointOf(slot), isSame)) return false;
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

void SpatialGrid::prepare(const Axes& axes, double radius, std::vector<Id>& changed) {
  const int exponent = exponentFor(radius);
  if (!levels_.empty() && (storage() != axes.storage || levels_[0].axes != axes.each)) levels_.clear();
  if (std::ranges::count(levels_, exponent, &Level::exponent) != 0) return;
  levels_.push({std::ldexp(1, -exponent), exponent, wholeStorage(*axes.storage).number(), axes.each});
  fill(changed);
}

std::span<const std::uint32_t> SpatialGrid::search(const Point& centre, double radius,
                                                   std::vector<std::uint32_t>& slots) {
  const int exponent = exponentFor(radius);
  const Level& level = *std::ranges::find(levels_, exponent, &Level::exponent);
  const double reach = radius * (1 + 1e-9);  // So that rounding loses nobody.
  const Cell first = cellOf(level, centre, -reach);
  const Cell last = cellOf(level, centre, reach);
  std::uint32_t* end = searched_.data();
  const auto searchIn = [&](std::uint32_t bucket) {
    if (std::find(searched_.data(), end, bucket) != end) return;
    *end++ = bucket;
    for (const Entry& entry : entries_[buckets_[bucket].entries]) {
      if (entry.exponent == exponent) slots.push_back(entry.slot);
    }
  };
  const auto lastAlong = [&](std::size_t axis) { return std::min(first[axis] + 3, last[axis]); };
  for (std::int64_t column = first[0]; column <= lastAlong(0); ++column) {
    for (std::int64_t row = first[1]; row <= lastAlong(1); ++row) {
      for (std::int64_t layer = first[2]; layer <= lastAlong(2); ++layer)
        searchIn(bucketOf(level, {column, row, layer}));
    }
  }
  return {searched_.data(), end};
}

}  // namespace rondel::detail
