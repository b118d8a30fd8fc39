#include "stats/write_log.hpp"

#include <algorithm>
#include <rondel/core/detail/batch.hpp>

#include "store/journal.hpp"

namespace rondel::detail {
namespace {

/// How many pointers may be given out in a row, and all still count as fresh.
constexpr std::size_t mostUnseen = 64;

}  // namespace

RONDEL_INLINE void WriteLog::refresh() {
  world_->hasUnseenWrites = unseen_ != entries_.size() || openFrames_ != 0;
  world_->refreshDirectSlots();
}

void WriteLog::add(std::uint32_t slot, const Storage* vital) {
  Frame* top = world_->top;
  const Entry entry{slot, top != nullptr ? top->level + 1 : 0, vital};
  if (unseen_ == entries_.size() || entries_.back() != entry) entries_.push_back(entry);
  if (top != nullptr) top->flags |= Frame::wrote;
  world_->disturb();
  world_->hasUnseenWrites = true;
  world_->directSlots = 0;
}

void WriteLog::lend(Storage& storage, std::uint32_t slot) {
  storage.anyLent = true;
  if (!storage.isWatched) return world_->store->lendAll(storage);
  if (slot == everySlot || !storage.has(slot) || stats_->isSettling()) return;
  // Most pointers are to the health of a unit that lives, and has lent it before.
  const bool isKnown = storage.lent.has(slot) && storage.nonEmpty.has(slot) && !storage.watched.has(slot);
  if (isKnown || stats_->noteLent(storage, slot)) add(slot, storage.hasVital() ? &storage : nullptr);
}

RONDEL_INLINE bool WriteLog::lookAt(const Entry& entry) {
  const Storage* vital = entry.vital;
  const bool isAsItWas = vital != nullptr && vital->nonEmpty.has(entry.slot) && !vital->isEmptied(entry.slot) &&
                         !world_->watched->has(entry.slot) && !world_->keepsGrid;
  return !isAsItWas && stats_->look(entry.slot);
}

bool WriteLog::lookAt(const Frame& frame) {
  if (frame.turn != Frame::Turn{}) return stats_->look(static_cast<std::uint32_t>(frame.turn) - 1);
  const auto lookIfExposed = [&](Handle entity) {
    return entity && world_->dispatcher->isExposed(entity.slot) && stats_->look(entity.slot);
  };
  const bool changed = frame.holder != frame.subject && lookIfExposed(frame.holder);
  return lookIfExposed(frame.subject) || changed;
}

void WriteLog::see(bool isForPointer) {
  if (stats_->isSettling() || world_->tracksReads) return;
  if (!isForPointer || openFrames_ != 0 || entries_.size() - unseen_ >= mostUnseen) return seeAll(isForPointer);
  if (lookAt(entries_.back())) stats_->settle();
}

RONDEL_NOINLINE void WriteLog::seeAll(bool isForPointer) {
  bool changed = false;
  for (const Frame* frame = openFrames_ != 0 ? world_->top : nullptr; frame != nullptr; frame = frame->parent)
    changed = ((frame->flags & Frame::open) != 0 && lookAt(*frame)) || changed;
  if (isForPointer && entries_.size() - unseen_ < mostUnseen) {
    changed = (unseen_ != entries_.size() && lookAt(entries_.back())) || changed;
  } else {
    for (const Entry& entry : std::span(entries_).subspan(unseen_)) changed = lookAt(entry) || changed;
    if (world_->top == nullptr) entries_.clear();
    if (entries_.size() - first_ > 4 * world_->slotWords.size()) {
      const std::span<Entry> own = std::span(entries_).subspan(first_);
      for (Entry& entry : own) entry.vital = nullptr;
      std::ranges::sort(own, {}, [](const Entry& entry) { return std::pair(entry.frames, entry.slot); });
      entries_.resize(entries_.size() - std::ranges::unique(own).size());
    }
    unseen_ = entries_.size();
    refresh();
  }
  if (changed) stats_->settle();
}

void WriteLog::open(Frame& frame) {
  if ((frame.flags & Frame::open) == 0) ++openFrames_;
  frame.flags |= Frame::open | Frame::wrote;
  refresh();
}

void WriteLog::end(Frame& frame) {
  if ((frame.flags & Frame::open) != 0) --openFrames_;
  frame.flags &= static_cast<std::uint16_t>(~(Frame::open | Frame::wrote));
  if (stats_->isSettling()) return refresh();
  bool changed = lookAt(frame);
  for (; entries_.size() > first_ && entries_.back().frames > frame.level; entries_.pop_back())
    changed = lookAt(entries_.back()) || changed;
  unseen_ = std::min(unseen_, entries_.size());
  refresh();
  FirstException exception;
  if (changed) exception.attempt([&] { stats_->settle(); });
  if (frame.depth == 0 && (frame.flags & Frame::defers) == 0) stats_->taken.clear();
  exception.rethrow();
}

WriteLog::Mark WriteLog::beginPreview() {
  const Mark mark{std::exchange(first_, entries_.size()), std::exchange(openFrames_, 0)};
  refresh();
  return mark;
}

void WriteLog::endPreview(const Mark& mark) {
  entries_.resize(std::exchange(first_, mark.first));
  unseen_ = entries_.size();
  openFrames_ = mark.openFrames;
  refresh();
}

void announceWrite(WorldView& world, std::uint32_t slot) {
  if (world.previews != 0) world.journal->copy(slot);
  if (world.tracesWrites) world.dispatcher->tracers.tellOfWrite(world.handleAt(slot));
}

void seeUnseenWrites(WorldView& world) { world.writes->see(); }

void noteWrite(WorldView& world, std::uint32_t slot) { world.writes->add(slot); }

void openStep(Frame& frame) { frame.world->writes->open(frame); }

RONDEL_FLATTEN void endStep(Frame& frame) { frame.world->writes->end(frame); }

void touch(WorldView& world, std::uint32_t slot) {
  if (!world.stats->isSettling() && world.stats->look(slot)) world.stats->settle();
}

bool isAliveAfterWrites(WorldView& world, Handle entity) {
  seeWrites(world);
  if (world.tracksReads) readsStructure(world, entity);
  return world.alive(entity);
}

const StorageView* findStorageForWriting(WorldView& world, const TypeTag& tag, std::uint64_t hash, std::uint32_t slot) {
  const StorageView* found = findStorage(world, tag, hash);
  if (found != nullptr && !found->name.empty()) world.writes->lend(wholeStorage(*found), slot);
  return found;
}

RONDEL_FLATTEN void* locate(WorldView& world, const TypeTag& tag, std::uint64_t hash, Handle entity, Use use) {
  if (world.hasUnseenWrites) world.writes->see(use == Use::write);
  if (!world.alive(entity)) return nullptr;
  const auto& cached = world.storageCache.first(hash);
  const StorageView* storage =
      cached.key == reinterpret_cast<std::uintptr_t>(&tag) ? cached.value.storage : findStorage(world, tag, hash);
  if (storage == nullptr) throwNoStorage(world, tag);
  const bool isThere = storage->has(entity.slot);
  if (world.tracksReads && (!isThere || use == Use::presence)) readsStructure(world, entity);
  if (use == Use::write && !storage->name.empty()) world.writes->lend(wholeStorage(*storage), entity.slot);
  if (!isThere) return nullptr;
  if (world.tracksReads && use >= Use::read) world.stats->readComponent(entity.slot, wholeStorage(*storage));
  if (use == Use::write) willWrite(world, entity.slot);
  return storage->address(entity.slot);
}

Mask Walk::lendWatched(std::uint32_t page, Mask due, unsigned writable, std::span<const StorageView* const> storages) {
  Stats& stats = *world_->stats;
  if (world_->tracksReads) {
    for (const StorageView* storage : storages)
      forSlots(page, due, [&](std::uint32_t slot) { stats.readComponent(slot, wholeStorage(*storage)); });
    return due;
  }
  const auto forWritten = [&](auto visit) {
    forSlots(0, writable, [&](std::uint32_t index) {
      if (storages[index]->isWatched) visit(wholeStorage(*storages[index]));
    });
  };
  // The turn of an entity on which a stat depends is a row of its own, whose end looks at it.
  Mask watched = 0;
  forWritten([&](const Storage& storage) {
    watched |=
        stats.isInGrid(storage) || storage.type().listModifiers != nullptr ? fullPage : storage.watched.page(page);
  });
  const Mask first = lowestBit(due & watched);
  const Mask row = first == lowestBit(due) ? first : due & (first - 1);
  if (writable != 0 && world_->announcesWrites)
    forSlots(page, row, [&](std::uint32_t slot) { announceWrite(*world_, slot); });
  forWritten([&](Storage& storage) {
    if (row == first) {
      stats.noteLent(storage, page * pageSize + firstPlace(row));
      world_->disturb();
    } else if (!storage.allLent && (row & ~storage.lent.page(page)) != 0) {
      storage.lent.add(page, row);
    }
    if (storage.hasVital()) stats.expectLiving(storage, page, row);
    if (row == first || storage.hasVital()) openStep(scope_.frame());
  });
  return row;
}

void endSearches(WorldView& world) { world.stats->endSearches(); }

}  // namespace rondel::detail
