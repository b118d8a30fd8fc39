#include <algorithm>
#include <cmath>
#include <map>
#include <rondel/core/detail/image_parts.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"
#include "handle_text.hpp"
#include "lifecycle/lifecycle.hpp"
#include "snapshot/records.hpp"
#include "snapshot/snapshot.hpp"

namespace rondel {
namespace {

using detail::pageSize;
static_assert(WorldImage::Block::size == pageSize, "Saved blocks would have to be regrouped into pages.");

constexpr const char* noWorldEntity = "its first entity is not the world entity, 0:1";

std::string faultOfHeading(const WorldImage& image) {
  if (!(image.time >= 0) || !std::isfinite(image.time)) return formatted("its time is {}", image.time);
  for (const WorldImage::Block& block : image.blocks) {
    if (block.generations.size() != pageSize)
      return formatted("a block has {} generations, not {}", block.generations.size(), pageSize);
  }
  const bool startsRight = !image.blocks.empty() && image.blocks.front().prefab.empty();
  return startsRight ? "" : "its first block is not the world entity's, which has no prefab";
}

/// `last` is the entity before it.
std::string faultOfEntity(const WorldImage& image, const WorldImage::Record& entity, std::optional<Handle> last) {
  const Handle handle = entity.handle;
  const auto fault = [&](std::string_view what) { return detail::faultAbout(handle, what); };
  if (!last && handle != Handle{0, 1}) return noWorldEntity;
  if (last && last->slot >= handle.slot) return fault("is out of order, or shares its slot");
  if (detail::pageOf(handle.slot) >= image.blocks.size()) return fault("lies past the last block");
  if (!handle.generation ||
      handle.generation != image.blocks[detail::pageOf(handle.slot)].generations[detail::placeOf(handle.slot)])
    return fault("has another generation than its block gives");
  return detail::faultOfRecord(entity);
}

/// `families` has each entity that has children, and `isThere(handle)` says whether the image has that entity.
template <class IsThere>
std::string faultOfFamilies(std::span<const std::pair<Handle, std::vector<Handle>>> families, IsThere isThere) {
  std::map<Handle, Handle> parents;
  for (const auto& [parent, children] : families) {
    for (const Handle child : children) {
      if (child.slot == 0 || !isThere(child) || !parents.emplace(child, parent).second)
        return formatted("the child {} is not there, is the world entity, or is listed twice",
                         detail::handleText(child));
    }
  }
  for (const auto& [parent, children] : families) {
    std::size_t depth = 1;
    for (auto above = parents.find(parent); above != parents.end(); above = parents.find(above->second)) {
      if (++depth > detail::deepestFamily) return detail::faultAbout(parent, "is its own ancestor, or has too many");
    }
  }
  return {};
}

void require(const std::string& fault) {
  if (!fault.empty()) throw Error(fault);
}

}  // namespace

std::string WorldImage::fault() const {
  std::string fault = faultOfHeading(*this);
  std::optional<Handle> last;
  for (auto entity = entities.begin(); entity != entities.end() && fault.empty(); last = entity++->handle)
    fault = faultOfEntity(*this, *entity, last);
  if (!fault.empty() || !last) return fault.empty() ? noWorldEntity : fault;
  std::vector<std::pair<Handle, std::vector<Handle>>> families;
  for (const Record& entity : entities) {
    if (!entity.children.empty()) families.emplace_back(entity.handle, entity.children);
  }
  return faultOfFamilies(
      families, [&](Handle child) { return std::ranges::binary_search(entities, child, {}, &Record::handle); });
}

WorldImage detail::imageHeading(const World& world) {
  WorldData& data = upToDate(world);
  if (!data.dispatch.tracers.gameIsCalling()) data.requireIdle("save");
  // An image cannot say that a write is yet to be seen, and a death would be lost. But a tracer must set nothing off.
  if (!data.dispatch.tracers.isTelling() && idle(data)) seeAllWrites(data);
  WorldImage image{.time = data.clock.now(), .randomState = data.random.state(), .olderPrefabs = data.olderPrefabs};
  for (std::uint32_t slot = 0; slot < data.slotWords.size(); ++slot) {
    if (placeOf(slot) == 0) image.blocks.push_back({data.slots.kindOfPage(pageOf(slot))});
    image.blocks.back().generations.push_back(generationOf(data.slotWords[slot]));
  }
  return image;
}

void detail::forRecords(const World& world, const std::function<void(WorldImage::Record)>& visit) {
  WorldData& data = dataOf(world);
  // Equal states must give equal images, so the births have no gaps, and are all 0 if slot order says as much.
  const std::vector<std::uint32_t> byAge = data.slots.byAge();
  std::vector<std::uint32_t> births(data.slotWords.size());
  if (!std::ranges::is_sorted(byAge)) {
    for (std::uint32_t rank = 0; rank < byAge.size(); ++rank) births[byAge[rank]] = rank;
  }
  for (std::uint32_t page = 0; page < data.pageCount(); ++page) {
    for (WorldImage::Record& entity : recordsOf(data, page, fullPage)) {
      entity.birth = births[entity.handle.slot];
      visit(std::move(entity));
    }
  }
}

WorldImage World::image() const {
  WorldImage image = detail::imageHeading(*this);
  detail::forRecords(*this, [&](WorldImage::Record entity) { image.entities.push_back(std::move(entity)); });
  return image;
}

detail::SnapshotBuilder::SnapshotBuilder(const Registry& registry, const World* target, const WorldImage& heading)
    : heading_(&heading),
      staged_(Access::worldLike(registry,
                                target != nullptr ? *dataOf(*target).components.types() : std::vector<TypePtr>())) {
  require(faultOfHeading(heading));
  // Until `finish`, no slot counts as free.
  Slots::Copy slots;
  for (const WorldImage::Block& block : heading.blocks) {
    slots.words.insert(slots.words.end(), block.generations.begin(), block.generations.end());
    slots.pages.push_back({.kind = static_cast<std::uint32_t>(slots.kinds.size()), .free = 0});
    slots.kinds.push_back(block.prefab);
  }
  WorldData& world = dataOf(staged_);
  world.slots.copyFrom(slots);
  world.clock.reset(heading.time, heading.time);
  world.random = Random::fromState(heading.randomState);
  world.olderPrefabs = heading.olderPrefabs;
}

void detail::SnapshotBuilder::add(const WorldImage::Record& entity) {
  require(faultOfEntity(*heading_, entity, std::exchange(last_, entity.handle)));
  WorldData& world = dataOf(staged_);
  const std::uint32_t slot = entity.handle.slot;
  world.slotWords[slot] |= aliveBit;
  births_.emplace_back(slot != 0 ? entity.birth : 0, slot);
  putComponents(world, slot, entity);
  world.components.forComponents(slot,
                                 [&](const Storage& own) { world.families.noteScopes(slot, own.modifiedScopes()); });
  putTimersAndBases(world, slot, entity, bases_);
  if (!entity.children.empty()) families_.emplace_back(entity.handle, entity.children);
}

Snapshot detail::SnapshotBuilder::finish() {
  if (!last_) throw Error(noWorldEntity);
  WorldData& world = dataOf(staged_);
  require(faultOfFamilies(families_, [&](Handle child) { return world.alive(child); }));
  for (const auto& [parent, children] : families_) {
    for (const Handle child : children) world.families.insert(child.slot, parent.slot, Family::none);
  }
  Slots::Copy slots;
  world.slots.copyTo(slots);
  for (std::uint32_t slot = 0; slot < slots.words.size(); ++slot) {
    Slots::PageState& page = slots.pages[pageOf(slot)];
    if ((slots.words[slot] & aliveBit) != 0) {
      ++slots.live;
    } else if (generationOf(slots.words[slot]) != 0) {
      page.free |= bitOf(slot);
    } else {
      page.usable &= ~bitOf(slot);
    }
  }
  std::ranges::sort(births_);
  for (const auto& [birth, slot] : births_) slots.births[slot] = slots.nextBirth++;
  world.slots.copyFrom(slots);
  Snapshot snapshot = staged_.save();
  Access::data(snapshot).bases = std::move(bases_);
  return snapshot;
}

Snapshot detail::snapshotOf(const World& target, const WorldImage& image) {
  if (const std::string fault = image.fault(); !fault.empty()) throw Error("cannot restore this state: " + fault);
  SnapshotBuilder builder(target.registry(), &target, image);
  for (const WorldImage::Record& entity : image.entities) builder.add(entity);
  return builder.finish();
}

void World::restore(const WorldImage& image) {
  detail::dataOf(*this).requireNoPreview("restore");
  // Built aside, so that whatever is wrong with it shows before this world is touched.
  restore(detail::snapshotOf(*this, image));
}

}  // namespace rondel
