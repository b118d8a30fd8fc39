// Making, emptying, rebuilding and checking all that `Stats` keeps.

#include "stats/stats.hpp"

#include <algorithm>

#include "store/invariant.hpp"

namespace rondel::detail {

Stats::Stats(WorldView& world, Store& store, const Registry& registry, Dispatcher& dispatcher, const Family& family,
             TableName name)
    : catalog(store, registry),
      world_(&world),
      store_(&store),
      dispatcher_(&dispatcher),
      family_(&family),
      watched_(name / 0),
      structureRead_(name / 10),
      records_(name / 1),
      watches_(name / 2),
      readers_(name / 3),
      edges_(name / 4),
      terms_(dispatcher.slots, catalog, name / 5),
      grid_(store, name / 6),
      everywhere_(name / 7),
      ownReads_(name / 8),
      counts_(name / 9) {
  world.watched = &watched_;
}

void Stats::learn(bool redefines) {
  statChanged_ = dispatcher_->channels.find("statChanged");
  if (!catalog.learn(redefines)) return;
  records_.used.forEach([&](std::uint32_t slot) {
    forWatches(slot, [&](Id id) {
      if (!watches_[id].isStat) return;
      markDirty(id);
      markPairs(id, [](std::uint32_t /*modifier*/) { return true; });
    });
  });
}

void Stats::clear() {
  for (Storage& storage : store_->storages()) storage.watched.clear();
  dispatcher_->exposed.clear();
  watched_.clear();
  structureRead_.clear();
  records_.clear();
  watches_.clear();
  readers_.clear();
  edges_.clear();
  terms_.clear();
  grid_.clear();
  everywhere_.clear();
  ownReads_.clear();
  counts_.clear();
  refresh();
}

void Stats::rebuild(std::span<const StatBase> bases) {
  isLoading_ = true;
  // Oldest first, so that each term goes to the end of its list.
  if (std::ranges::any_of(store_->storages(), [](const Storage& one) { return one.inUse && one.modifies(); })) {
    for (const std::uint32_t slot : dispatcher_->slots.byAge()) {
      store_->forComponents(slot, [&](Storage& storage) {
        if (storage.modifies()) addHolder(slot, storage, true);
        if (storage.lent.has(slot)) noteLent(storage, slot);
      });
    }
  }
  isLoading_ = false;
  // A Bonus may name a stat that a reload has taken away, until that has reached its entity too.
  failures_.clear();
  setBases(bases);
}

void Stats::findStatsInUse() {
  for (const Storage& storage : store_->storages()) {
    for (std::uint32_t index = 0; storage.inUse && index < storage.type().modifiers.size(); ++index)
      statOf(catalog.firstModifier(storage) + index);
  }
  failures_.clear();
}

void Stats::refresh() {
  terms_.forgetTallies();
  world_->watches = world_->watches || watched_.pageCount() != 0 || grid_.storage() != nullptr;
  if (dispatcher_->exposed.pageCount() != 0 && !std::exchange(dispatcher_->hasExposed, true)) world_->routes.clear();
  if (std::exchange(world_->keepsGrid, grid_.storage() != nullptr) == world_->keepsGrid) return;
  dispatcher_->refreshConcerns();
  if (!world_->keepsGrid) return;
  store_->watch(*grid_.storage());
  if (!std::exchange(dispatcher_->hasExposed, true)) world_->routes.clear();
}

void Stats::trim() {
  records_.trim();
  watches_.trim();
  readers_.trim();
  edges_.trim();
  terms_.trim();
}

void Stats::validate() const {
  std::size_t wanted = 0;
  for (const Storage& storage : store_->storages()) {
    for (std::uint32_t index = 0; index < storage.type().modifiers.size(); ++index) {
      const ModifierEntry& entry = catalog.modifier(catalog.firstModifier(storage) + index);
      const auto count = [&](std::uint32_t /*subject*/) { ++wanted; };
      storage.forEach([&](std::uint32_t holder) {
        if (entry.stat != nullptr && entry.info->of == Scope::any) entry.stat->storage->forEach(count);
        if (entry.stat != nullptr) family_->forScope(holder, entry.info->of, count);
      });
    }
  }
  std::size_t pairs = 0;
  records_.used.forEach([&](std::uint32_t slot) {
    const SlotWord needed = aliveBit | Concern::both;
    requireInvariant((world_->slotWords[slot] & needed) == needed && watched_.has(slot),
                     "a watched entity lives, and has its concerns");
    forWatches(slot, [&](Id id) {
      const List list = watches_[id].terms;
      for (std::uint32_t index = 0; index < list.size;) {
        const Term& term = terms_[list][index];
        const ModifierEntry& entry = catalog.modifier(term.modifier);
        requireInvariant(entry.storage->has(term.holder) && terms_.find(list, term.holder, term.modifier) == index,
                         "a term has its component, and its place");
        pairs += entry.info != nullptr ? 1 : 0;
        index = terms_.endOf(list, index, term.holder, term.modifier);
      }
      for (Id edge = watches_[id].firstEdge; edge != 0; edge = edges_[edge].nextOfWatch)
        requireInvariant(edges_[edge].watch == id, "an edge knows its watch");
    });
  });
  requireInvariant(pairs == wanted || (!counts_.empty() && counts_[0].widePairs == mostWidePairs),
                   "each modifier has a pair for each entity in its scope");
}

}  // namespace rondel::detail
