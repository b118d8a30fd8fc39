#include "store/store.hpp"

#include <algorithm>
#include <new>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "registry/catalog.hpp"
#include "store/invariant.hpp"

namespace rondel::detail {

SlotWord concernOf(Name keyword) {
  if (keyword == events::spawned || keyword == events::destroyed) return Concern::lifetime;
  return keyword == events::componentAttached || keyword == events::componentRemoved ? Concern::changes : 0;
}

void Store::learn(std::span<const TypePtr> order) {
  for (const std::span<const TypePtr> types : {order, registry_->components()}) {
    for (const TypePtr& type : types) {
      if (world_->storages.find(Name(type->name).hash()) != nullptr) continue;
      const auto number = static_cast<std::uint32_t>(storages_.size());
      byNumber_.push_back(&storages_.emplace_back(*this, type, number, tables_->named(type->name) / 'c'));
      world_->storages.set(Name(type->name).hash(), byNumber_.back());
    }
  }
  KeyTable<const StorageView*> all;
  for (const TypePtr& type : registry_->components()) {
    Storage& storage = this->storage(type->name);
    if (storage.typePtr() != type) {
      const std::uint64_t oldHash = Name(storage.type().cppName).hash();
      storage.redefine(type);
      for (auto* entry : {&world_->storageCache.first(oldHash), &world_->storageCache.second(oldHash)}) {
        if (entry->value.storage == &storage) *entry = {};
      }
    }
    all.set(Name(type->name).hash(), &storage);
    all.set(type->layout, &storage);
    if (type->tag != nullptr) all.set(keyOf(type->tag), &storage);
  }
  world_->storages = std::move(all);
  std::vector<TypePtr> types;
  vital_.clear();
  watched_.clear();
  for (Storage& storage : storages_) {
    noteDirectory(storage);
    types.push_back(storage.typePtr());
    if (storage.isWatched) watched_.push_back(&storage);
    hasLinkHooks = hasLinkHooks || storage.type().onLink != nullptr;
    hasDetachHooks = hasDetachHooks || storage.type().onDetach != nullptr;
    if (storage.hasVital()) vital_.push_back(&storage);
  }
  types_ = std::make_shared<const std::vector<TypePtr>>(std::move(types));
}

Storage& Store::storage(Name component) const {
  const StorageView* found = world_->storages.find(component.hash());
  if (found == nullptr) throwUnknownComponent(*registry_, component);
  return wholeStorage(*found);
}

bool Store::knows(const TypeInfo& type) const {
  return world_->storages.find(Name(type.name).hash()) != nullptr && !isReplaced(*registry_, type);
}

Storage& Store::storage(const TypeInfo& type) const {
  if (isReplaced(*registry_, type))
    throw Error(formatted("the game's own {0} replaces the standard {0}, so that cannot be used", type.name.view()));
  Storage& found = storage(type.name);
  if (!sameType(found.type(), type) && (found.type().definition.isNull() || type.definition.isNull()))
    throw Error(
        formatted("this world has another component named {}, with other fields: rename one", quote(type.name.view())));
  return found;
}

void Store::noteDirectory(const Storage& storage) {
  const TypeTag* tag = storage.type().tag;
  if (tag == nullptr || world_->storages.find(keyOf(tag)) != &storage) return;
  const std::uint64_t hash = Name(storage.type().cppName).hash();
  const auto key = reinterpret_cast<std::uintptr_t>(tag);
  // One that is in use keeps its place, as a fusion may count on that. It takes a place from one that is not.
  bool isPlaced = false;
  for (auto* entry : {&world_->storageCache.first(hash), &world_->storageCache.second(hash)}) {
    const bool isFree = entry->key == 0 || (storage.inUse && !wholeStorage(*entry->value.storage).inUse);
    if (entry->key != key && (isPlaced || !isFree)) continue;
    *entry = {key, {{storage.pages}, &storage, storage.allLent && !storage.isWatched ? key : 0}};
    isPlaced = true;
  }
}

void Store::lendAll(Storage& storage) {
  if (!std::exchange(storage.allLent, true)) noteDirectory(storage);
}

void Store::watch(Storage& storage) {
  if (std::exchange(storage.isWatched, true)) return;
  watched_.push_back(&storage);
  noteDirectory(storage);
}

void Store::noteDeath(std::uint32_t slot) const {
  for (Storage* storage : vital_) {
    if (storage->nonEmpty.has(slot) && storage->isEmptied(slot)) storage->nonEmpty.remove(slot);
  }
}

void Store::notePage(Storage& storage, std::uint32_t page, bool gained) {
  if (page >= onPage_.size()) onPage_.resize(page + 1);
  std::vector<Storage*>& here = onPage_[page];
  if (!gained) {
    std::erase(here, &storage);
    bytes_ -= storage.stride * pageSize;
    return;
  }
  here.insert(std::ranges::upper_bound(here, storage.name, {}, &Storage::name), &storage);
  bytes_ += storage.stride * pageSize;
  if (bytes_ < nextLookAt_) return;
  nextLookAt_ = 2 * bytes_;
  lookForWaste();
}

void Store::lookForWaste() {
  if (bytes_ < smallBytes) return;
  std::size_t used = 0;
  for (const Storage& storage : storages_)
    used += storage.stride * pageSize * static_cast<std::size_t>(std::ranges::count_if(storage.pages, &Page::present));
  sweepWanted_ = sweepWanted_ || used < bytes_ / 2;
}

void Store::sweep() {
  assert(world_->top == nullptr);
  for (Storage& storage : storages_) {
    if (storage.inUse) storage.releaseEmptyPages();
  }
  sweepWanted_ = false;
  nextLookAt_ = std::max(smallBytes, 2 * bytes_);
}

void Store::validate() const {
  std::size_t bytes = 0;
  for (const Storage& storage : storages_) {
    for (std::uint32_t page = 0; page < storage.pages.size(); ++page) {
      const bool hasMemory = storage.pages[page].data != nullptr;
      requireInvariant(std::ranges::count(onPage(page), &storage) == (hasMemory ? 1 : 0), "a page lists its storages");
      requireInvariant(hasMemory ? storage.inUse : storage.present(page) == 0,
                       "a component has memory, and its type is in use");
      Mask described = storage.expiries.used.page(page) | storage.nonEmpty.page(page) | storage.hooked.page(page);
      for (const auto& counts : storage.periods) described |= counts ? counts->used.page(page) : 0;
      const Mask covered = storage.covered() != nullptr ? storage.covered()->present(page) : 0;
      requireInvariant((covered & ~storage.expiries.used.page(page)) == 0, "only a timed component covers another");
      requireInvariant((described & ~storage.present(page)) == 0, "nothing is kept about a component that is gone");
    }
    storage.forEach([&](std::uint32_t slot) {
      const SlotWord needed = aliveBit | storage.entityConcerns();
      requireInvariant((world_->slotWords[slot] & needed) == needed,
                       "a component's entity lives, and has its concerns");
    });
  }
  for (const std::vector<Storage*>& here : onPage_) {
    requireInvariant(std::ranges::is_sorted(here, {}, &Storage::name), "a page's storages are in order");
    for (const Storage* storage : here) bytes += storage->stride * pageSize;
  }
  requireInvariant(bytes == bytes_, "the store knows its size");
}

namespace {

const StorageView& unregistered() {
  static const StorageView empty;
  return empty;
}

}  // namespace

const StorageView& requireStorage(const WorldView& world, const TypeTag& tag) {
  const StorageView* known = world.storages.find(keyOf(&tag));
  return known != nullptr ? *known : world.store->storage(*tag.type());
}

const StorageView* findStorage(const WorldView& world, const TypeTag& tag, std::uint64_t hash) noexcept {
  if (const auto& cached = world.storageCache.second(hash); cached.key == reinterpret_cast<std::uintptr_t>(&tag))
    return cached.value.storage;
  if (const StorageView* known = world.storages.find(keyOf(&tag))) return known;
  try {
    return world.store->knows(*tag.type()) ? &requireStorage(world, tag) : &unregistered();
  } catch (...) {
    return nullptr;
  }
}

void throwNoStorage(const WorldView& world, const TypeTag& tag) {
  requireStorage(world, tag);
  throw std::bad_alloc();  // Nothing else fails once and then works.
}

}  // namespace rondel::detail
