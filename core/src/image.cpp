
#include <algorithm>
#include <cmath>
#include <rondel/core/error.hpp>
#include <rondel/core/snapshot.hpp>

#include "format.hpp"
#include "state.hpp"

namespace rondel {
namespace {

using detail::pageSize;
static_assert(WorldImage::Block::size == pageSize, "Saved blocks would have to be regrouped into pages.");

std::string faultOf(const WorldImage& image, const WorldImage::Record& entity) {
  const auto [slot, generation] = entity.handle;
  if (detail::pageOf(slot) >= image.blocks.size()) return "lies past the last block";
  if (generation == 0 || generation != image.blocks[detail::pageOf(slot)].generations[detail::placeOf(slot)]) {
    return "has another generation than its block gives";
  }
  for (const WorldImage::Component& component : entity.components) {
    const Symbol name = component.value.type()->name;
    const auto same = [&](const WorldImage::Component& other) { return other.value.type()->name == name; };
    if (std::ranges::count_if(entity.components, same) > 1) return formatted("has {} twice", name.view());
    if (component.expiry && !(*component.expiry >= 0))
      return formatted("has a {} that expires at {}", name.view(), *component.expiry);
  }
  return {};
}

/// Fills a new world, running no hooks.
void fill(detail::State& state, const WorldImage& image) {
  detail::Slots::Copy slots{.live = image.entities.size()};
  for (const WorldImage::Block& block : image.blocks) {
    detail::Mask free = 0;
    for (std::uint32_t place = 0; place < pageSize; ++place) {
      slots.records.push_back({block.generations[place]});
      if (block.generations[place] != 0) free |= detail::bitOf(place);
    }
    slots.pages.push_back({block.prefab, free});
  }
  state.clock.reset(image.time);
  state.random = Random::fromState(image.randomState);
  for (const WorldImage::Record& entity : image.entities) {
    const std::uint32_t slot = entity.handle.slot;
    std::vector<detail::Member> members;
    for (const WorldImage::Component& component : entity.components) {
      detail::Storage& storage = state.vocabulary.storage(*component.value.type());
      detail::checkPriorities(storage.type(),
                              members.emplace_back(detail::Member{&storage, component.priorities}).priorities);
      storage.moveIn(slot, storage.fitted(component.value).data());
      if (component.expiry) state.clock.setExpiry(storage, slot, *component.expiry);
    }
    slots.records[slot].shape = state.shapes.find(std::move(members), slot == 0);
    slots.pages[detail::pageOf(slot)].second &= ~detail::bitOf(slot);
  }
  state.store.copyFrom(slots);
}

}  // namespace

std::string WorldImage::fault() const {
  if (!(time >= 0) || !std::isfinite(time)) return formatted("its time is {}", time);
  for (const Block& block : blocks) {
    if (block.generations.size() != Block::size)
      return formatted("a block has {} generations, not {}", block.generations.size(), Block::size);
  }
  if (entities.empty() || entities.front().handle != Handle{0, 1})
    return "its first entity is not the world entity, 0:1";
  if (blocks.empty() || !blocks.front().prefab.empty())
    return "its first block is not the world entity's, which has no prefab";
  for (std::size_t index = 0; index < entities.size(); ++index) {
    const Handle handle = entities[index].handle;
    const bool inOrder = index == 0 || entities[index - 1].handle.slot < handle.slot;
    const std::string fault = inOrder ? faultOf(*this, entities[index]) : "is out of order, or shares its slot";
    if (!fault.empty()) return formatted("the entity {}:{} {}", handle.slot, handle.generation, fault);
  }
  return {};
}

WorldImage World::image() const {
  const detail::State& state = detail::stateOf(*this);
  if (!state.gameIsCalling()) state.requireIdle("save");
  WorldImage image{.time = state.clock.now(), .randomState = state.random.state()};
  for (std::uint32_t slot = 0; slot < state.slots.size(); ++slot) {
    if (detail::placeOf(slot) == 0) image.blocks.push_back({state.store.kindOfPage(detail::pageOf(slot))});
    image.blocks.back().generations.push_back(state.slots[slot].generation);
    if (state.slots[slot].shape == detail::Slot::deadShape) continue;
    WorldImage::Record& entity = image.entities.emplace_back(WorldImage::Record{state.handleAt(slot)});
    for (const auto& [storage, priorities] : state.shapeOf(slot).members) {
      Instance value(storage->typePtr());
      detail::copyState(storage->type(), value.data(), storage->address(slot));
      entity.components.push_back({std::move(value), priorities, storage->timers.expiry(slot)});
    }
  }
  return image;
}

void World::restore(const WorldImage& image) {
  detail::stateOf(*this).requireIdle("restore");
  if (const std::string fault = image.fault(); !fault.empty()) throw Error("cannot restore this state: " + fault);
  // Built aside, so that whatever is wrong with it shows before this world is touched.
  const World staged(registry());
  fill(detail::stateOf(staged), image);
  restore(staged.save());
}

}  // namespace rondel
