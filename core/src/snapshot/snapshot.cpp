
#include <algorithm>
#include <rondel/core/error.hpp>
#include <rondel/core/snapshot.hpp>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"
#include "snapshot/storage_copy.hpp"

namespace rondel {
namespace detail {

struct SnapshotData {
  /// A shape, by name, for a world that numbers them otherwise.
  struct Recipe {
    std::vector<std::pair<Symbol, std::vector<Priority>>> members;
    bool ofWorld = false;
  };

  explicit SnapshotData(const State& state) : origin(state.identity), registry(state.vocabulary.registry()) {}

  std::shared_ptr<const void> origin;
  Registry registry;
  double time = 0;
  Random random;
  Slots::Copy slots;
  std::vector<Recipe> shapes;
  std::deque<StorageCopy> storages;
};

namespace {

/// This world's number for each shape of a snapshot from another.
std::vector<std::uint32_t> translateShapes(State& state, const SnapshotData& data) {
  state.adopt(data.registry, Adoption::adding);
  std::vector<std::uint32_t> numbers{Slot::deadShape};
  for (std::size_t shape = 1; shape < data.shapes.size(); ++shape) {
    std::vector<Member> members;
    for (const auto& [name, priorities] : data.shapes[shape].members)
      members.push_back({&state.vocabulary.storage(name), priorities});
    numbers.push_back(state.shapes.find(std::move(members), data.shapes[shape].ofWorld));
  }
  return numbers;
}

bool survives(const State& state, const SnapshotData& data, std::uint32_t slot) {
  const std::vector<Slot>& saved = data.slots.records;
  return slot < saved.size() && saved[slot].shape != Slot::deadShape &&
         saved[slot].generation == state.slots[slot].generation;
}

/// Empties a storage, but for components that are not plain bytes and are there again after the restore.
void makeRoom(State& state, const SnapshotData& data, Storage& storage, const StorageCopy* copy) {
  if (storage.trivial()) {
    storage.clear();
    return;
  }
  const bool alike = copy != nullptr && sameType(copy->type(), storage.type());
  for (std::uint32_t page = 0; page < storage.pages.size(); ++page) {
    forSlots(page, storage.present(page), [&](std::uint32_t slot) {
      if (alike && (copy->present(page) & bitOf(slot)) != 0 && survives(state, data, slot)) return;
      setAside(state, storage, slot);
      storage.remove(slot);
      storage.dispose(slot);
    });
  }
  storage.timers.clear();
  storage.hooked.clear();
}

void restoreStorages(State& state, const SnapshotData& data) {
  for (Storage& storage : state.vocabulary.storages()) {
    const auto isOwn = [&](const StorageCopy& copy) { return copy.type().name == storage.type().name; };
    const bool inPlace = storage.number() < data.storages.size() && isOwn(data.storages[storage.number()]);
    const auto found = inPlace ? data.storages.begin() + storage.number() : std::ranges::find_if(data.storages, isOwn);
    const StorageCopy* copy = found != data.storages.end() ? &*found : nullptr;
    makeRoom(state, data, storage, copy);
    if (copy != nullptr) copy->giveBack(storage, state.clock);
  }
}

void restoreHooks(State& state) {
  for (Storage& storage : state.vocabulary.storages()) {
    const Hook link = storage.type().onLink;
    if (link == nullptr && !storage.hasHooks()) continue;
    for (std::uint32_t page = 0; page < storage.pages.size(); ++page) {
      forSlots(page, storage.present(page), [&](std::uint32_t slot) {
        if (storage.hasHooks()) storage.hooked.add(slot);
        if (link != nullptr) link(storage.type(), storage.address(slot), state.entity(state.handleAt(slot)));
      });
    }
  }
}

}  // namespace
}  // namespace detail

Snapshot World::save() const {
  Snapshot snapshot;
  save(snapshot);
  return snapshot;
}

void World::save(Snapshot& into) const {
  detail::State& state = detail::stateOf(*this);
  state.requireIdle("save");
  // Taken out while it is filled, so that a copy that throws leaves it empty rather than half made.
  std::shared_ptr<detail::SnapshotData> data = std::move(into.data_);
  if (data.use_count() != 1 || data->origin != state.identity) data = std::make_shared<detail::SnapshotData>(state);
  data->registry = state.vocabulary.registry();
  data->time = state.clock.now();
  data->random = state.random;
  state.store.copyTo(data->slots);
  for (const std::uint32_t slot : state.listeners.slots()) data->slots.records[slot].shape &= ~detail::Slot::listened;
  for (auto number = static_cast<std::uint32_t>(data->shapes.size()); number < state.shapes.count(); ++number) {
    auto& recipe = data->shapes.emplace_back();
    recipe.ofWorld = state.shapes[number].ofWorld;
    for (const detail::Member& member : state.shapes[number].members)
      recipe.members.emplace_back(member.storage->type().name, member.priorities);
  }
  data->storages.resize(state.vocabulary.storages().size());
  for (const detail::Storage& storage : state.vocabulary.storages()) data->storages[storage.number()].take(storage);
  into.data_ = std::move(data);
}

void World::restore(const Snapshot& snapshot) {
  detail::State& state = detail::stateOf(*this);
  state.requireIdle("restore");
  if (!snapshot.data_) throw Error("cannot restore an empty Snapshot: fill it with World::save first");
  const std::shared_ptr<const detail::SnapshotData> data = snapshot.data_;
  if (state.options.capacity && std::cmp_greater(data->slots.live - 1, *state.options.capacity)) {
    throw Error(formatted("cannot restore {} entities into a world with a capacity of {}", data->slots.live - 1,
                          *state.options.capacity));
  }
  const std::vector<std::uint32_t> numbers =
      data->origin != state.identity ? detail::translateShapes(state, *data) : std::vector<std::uint32_t>();

  detail::Hold hold(state);
  for (const std::uint32_t slot : state.listeners.slots()) {
    if (!detail::survives(state, *data, slot)) state.listeners.removeAll(slot);
  }
  hold.flush();
  state.clock.reset(data->time);
  state.random = data->random;
  detail::restoreStorages(state, *data);
  state.store.copyFrom(data->slots);
  if (!numbers.empty()) {
    for (detail::Slot& slot : state.slots) slot.shape = numbers[slot.shape];
  }
  for (const std::uint32_t slot : state.listeners.slots()) state.slots[slot].shape |= detail::Slot::listened;
  detail::restoreHooks(state);
  hold.leave();
}

}  // namespace rondel
