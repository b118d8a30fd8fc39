#include "neighbours.hpp"

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>

namespace rondel::detail {
namespace {

/// So few searches cost less by looking at everyone than making a grid would.
constexpr std::size_t searchesWithoutGrid = 4;

template <class Visit>
void forAllSlots(const StorageView& transforms, Visit visit) {
  for (std::uint32_t page = 0; page < transforms.pages.size(); ++page) forSlots(page, transforms.present(page), visit);
}

/// Square cells of one size, hashed into lists of slots. Unlike `BoxIndex`, it lets an entity move.
class Grid {
 public:
  /// Its cells are 2 to this power wide.
  [[nodiscard]] int level() const { return level_; }

  void build(int level, const StorageView& transforms) {
    level_ = level;
    cellsPerUnit_ = std::ldexp(1, -level);
    std::size_t count = 0;
    for (const Page& page : transforms.pages) count += static_cast<std::size_t>(std::popcount(page.present));
    firsts_.assign(std::bit_ceil(2 * count + 16), none);
    links_.assign(transforms.pages.size() * pageSize, {});
    forAllSlots(transforms, [&](std::uint32_t slot) { place(slot, transforms.at<Transform>(slot)); });
  }

  void place(std::uint32_t slot, const Transform& where) {
    if (slot >= links_.size()) links_.resize(slot + 1);
    const std::uint32_t bucket = bucketOf(cellOf(where.x), cellOf(where.y));
    Link& link = links_[slot];
    if (link.bucket == bucket) return;
    if (link.bucket != none) (link.previous != none ? links_[link.previous].next : firsts_[link.bucket]) = link.next;
    if (link.next != none) links_[link.next].previous = link.previous;
    link = {bucket, none, std::exchange(firsts_[bucket], slot)};
    if (link.next != none) links_[link.next].previous = slot;
  }

  /// Calls `visit(slot)` once for each that may be near. The radius must be no more than a cell's width.
  template <class Visit>
  void forNear(const Transform& centre, double radius, Visit visit) const {
    const double reach = radius * (1 + 1e-9);  // So that rounding loses nobody.
    const std::int64_t left = cellOf(centre.x - reach);
    const std::int64_t top = cellOf(centre.y - reach);
    std::array<std::uint32_t, 16> buckets{};
    std::uint32_t* end = buckets.data();
    for (std::int64_t column = left; column <= std::min(left + 3, cellOf(centre.x + reach)); ++column) {
      for (std::int64_t row = top; row <= std::min(top + 3, cellOf(centre.y + reach)); ++row) {
        const std::uint32_t bucket = bucketOf(column, row);
        if (std::find(buckets.data(), end, bucket) != end) continue;
        *end++ = bucket;
        for (std::uint32_t slot = firsts_[bucket]; slot != none; slot = links_[slot].next) visit(slot);
      }
    }
  }

 private:
  static constexpr std::uint32_t none = 0xffff'ffff;
  struct Link {
    std::uint32_t bucket = none;
    std::uint32_t previous = none;
    std::uint32_t next = none;
  };

  /// All that is very far out shares the outermost cells.
  [[nodiscard]] std::int64_t cellOf(double position) const {
    const double cell = std::floor(position * cellsPerUnit_);
    return std::isnan(cell) ? 0 : static_cast<std::int64_t>(std::clamp(cell, -0x1p40, 0x1p40));
  }
  [[nodiscard]] std::uint32_t bucketOf(std::int64_t column, std::int64_t row) const {
    const std::uint64_t mixed = static_cast<std::uint64_t>(row) * 0x9e3779b97f4a7c15;
    return static_cast<std::uint32_t>(((mixed >> 32U) + static_cast<std::uint64_t>(column)) & (firsts_.size() - 1));
  }

  int level_ = 0;
  double cellsPerUnit_ = 1;
  std::vector<std::uint32_t> firsts_;
  std::vector<Link> links_;
};

/// A grid for each size of radius that this update has asked about. They keep their memory for the next.
class Grids {
 public:
  void forget() { used_ = 0; }

  const Grid& upToDate(double radius, const StorageView& transforms, std::span<const std::uint32_t> touched) {
    const std::span<Grid> grids(grids_.data(), used_);
    for (const std::uint32_t slot : touched) {
      if (!transforms.has(slot)) continue;
      for (Grid& grid : grids) grid.place(slot, transforms.at<Transform>(slot));
    }
    const int level = std::ilogb(std::max(radius, 0x1p-10)) + 1;
    if (const auto known = std::ranges::find(grids, level, &Grid::level); known != grids.end()) return *known;
    if (used_ == grids_.size()) grids_.emplace_back();
    grids_[used_].build(level, transforms);
    return grids_[used_++];
  }

 private:
  std::vector<Grid> grids_;
  std::size_t used_ = 0;
};

/// Null if it is better to look at everyone.
const Grid* gridFor(WorldView& world, double radius, const StorageView& transforms) {
  TouchLog* log = radius < 0x1p30 ? watchTouches(world) : nullptr;
  if (log == nullptr) return nullptr;
  if (!log->index) log->index = std::make_shared<Grids>();
  Grids& grids = *static_cast<Grids*>(log->index.get());
  if (log->uses <= searchesWithoutGrid) grids.forget();
  const Grid* grid = log->uses > searchesWithoutGrid ? &grids.upToDate(radius, transforms, log->touched) : nullptr;
  log->touched.clear();
  return grid;
}

}  // namespace

const std::vector<Handle>& neighboursOf(Entity centre, double radius) {
  auto& found = perThread<std::vector<Handle>, struct FoundNeighbours>();
  found.clear();
  const Transform* own = centre.getComponent<const Transform>();
  if (own == nullptr || !(radius >= 0)) return found;

  WorldView& world = viewOf(centre.world());
  const StorageView& transforms = storageOf<const Transform>(world);
  std::size_t looks = 0;
  const auto look = [&](std::uint32_t slot) {
    ++looks;
    const Transform* other = slot != 0 ? transforms.find<Transform>(slot) : nullptr;
    if (other != nullptr && other != own && distanceBetween(*own, *other) <= radius)
      found.push_back(world.handleAt(slot));
  };
  const Grid* grid = gridFor(world, radius, transforms);
  grid != nullptr ? grid->forNear(*own, radius, look) : forAllSlots(transforms, look);
  spendWork(world, looks / 4);  // The rule that called finds out if that was too much.
  sortByAge(world, found);
  return found;
}

}  // namespace rondel::detail
