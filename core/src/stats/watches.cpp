// Keeps the watches, and finds out which of them have changed.

#include <algorithm>

#include "mixing.hpp"
#include "stats/stats.hpp"

namespace rondel::detail {
namespace {

using Kind = Watch::Kind;

/// So few searches cost less by looking at everyone than making a grid would.
constexpr std::size_t searchesWithoutGrid = 4;

/// Of all its fields, and of a trivial type's other members too.
std::uint64_t digestOfComponent(const TypeInfo& type, const std::byte* component) {
  std::uint64_t digest = 0;
  if (!type.trivial) {
    for (const Field& field : type.fields) digest = mixed(digest ^ digestAt(*field.type, component + field.offset)) + 1;
    return digest;
  }
  for (std::size_t offset = 0; offset < type.size; offset += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, component + offset, std::min(sizeof(word), type.size - offset));
    digest = mixed(digest ^ word) + 1;
  }
  return digest;
}

}  // namespace

Stats::Record& Stats::enter(std::uint32_t slot) {
  if (records_.used.has(slot)) return records_.edit(slot);
  world_->watches = true;
  watched_.add(slot);
  world_->slotWords[slot] |= Concern::both;
  return records_.add(slot);
}

/// The frames that are at work on it have not looked at their steps' writes so far, and must from now on.
RONDEL_NOINLINE void Stats::expose(std::uint32_t slot) {
  if (dispatcher_->exposed.has(slot)) return;
  dispatcher_->exposed.add(slot);
  if (!std::exchange(dispatcher_->hasExposed, true)) world_->routes.clear();
  for (Frame* frame = world_->top; frame != nullptr; frame = frame->parent) {
    const bool isAbout = (frame->flags & Frame::defers) != 0
                             ? frame->turn == Frame::Turn{slot + 1}
                             : frame->subject.slot == slot || frame->holder.slot == slot;
    // Any other may have a step of its yet to come.
    frame->flags |= isAbout ? Frame::wrote | Frame::changed : Frame::changed;
  }
  world_->disturb();
}

Id Stats::watch(std::uint32_t slot, Kind kind, std::uint32_t what, Symbol key) {
  if (const Id known = find(slot, kind, what, key)) return known;
  Record& record = enter(slot);
  const Id id =
      watches_.add({.slot = slot, .next = record.firstWatch, .what = what, .key = key, .kind = kind, .isListed = true});
  record.firstWatch = id;
  if (kind == Kind::structure || kind == Kind::order) structureRead_.add(slot);
  world_->disturb();
  if (kind == Kind::population) dispatcher_->addConcerns(Concern::both);
  if (!watches_[id].keepsDigest()) return id;

  record.isReadLoosely = record.isReadLoosely || kind != Kind::field;
  Storage& storage = store_->numbered(what >> 16U);
  storage.watched.add(slot);
  if (!storage.isWatched) store_->watch(storage);
  if (storage.has(slot)) watches_.edit(id).seen = digestNow(id, storage.address(slot));
  if ((storage.mayBeHeld(pageOf(slot)) & bitOf(slot)) != 0 ||
      (kind == Kind::component ? storage.type().isTame : catalog.field(what).isWrittenByHandlers))
    expose(slot);
  return id;
}

Id Stats::statWatch(std::uint32_t slot, const FieldInfo& field) {
  const Id stat = watch(slot, Kind::field, field.id, field.key);
  if (watches_[stat].isStat) return stat;
  if (watches_[stat].firstEdge != 0) compare(stat);
  bind(stat, field);
  return stat;
}

void Stats::bind(Id stat, const FieldInfo& field) {
  Watch& watch = watches_.edit(stat);
  watch.isStat = true;
  watch.isSpent = false;
  if (!field.storage->has(watch.slot)) return;
  watch.seen = field.digest(field.storage->address(watch.slot));
  watch.base = watch.result = field.numberOf(watch.seen);
  watch.lacksBase = watch.seen == FieldInfo::absent;
  if (watch.task == 0) return;
  Task& task = taskOf(stat);
  task.from = watch.seen;
  task.start = Start::running;
}

std::uint64_t Stats::digestNow(Id id, const std::byte* component) {
  const Watch& watch = watches_[id];
  if (watch.kind == Kind::component) return digestOfComponent(store_->numbered(watch.storage()).type(), component);
  const FieldInfo& field = fieldOf(id);
  const std::optional<double> base = watch.kind == Kind::base ? baseOf(watch.slot, field) : std::nullopt;
  return base ? digestOf(*base) : field.digest(component);
}

/// A stat that is being worked out shows its base, which is no write.
RONDEL_NOINLINE bool Stats::noteWrite(Id id, const std::byte* component, std::uint64_t digest) {
  if (isOpen(id)) return false;
  if (watches_[id].isStat) {
    const FieldInfo& field = fieldOf(id);
    const double base = baseOf(id, field, component);
    watches_.edit(id).base = base;
    watches_.edit(id).lacksBase = digest == FieldInfo::absent;
    markDirty(id).wasWritten = true;
  } else {
    changed_.push_back(id);
  }
  watches_.edit(id).seen = digest;
  if (watches_[id].isKept) addHolder(watches_[id].slot, store_->numbered(watches_[id].storage()), false);
  return true;
}

RONDEL_NOINLINE bool Stats::compareAll(std::uint32_t slot) {
  bool changed = world_->keepsGrid && grid_.update(slot, grid_.storage()->has(slot), changed_);
  forWatches(slot, [&](Id id) { changed = compare(id) || changed; });
  return changed;
}

bool Stats::lookAtVitals(std::uint32_t slot) {
  bool changed = false;
  for (Storage* storage : store_->vital()) {
    if (!storage->has(slot) || storage->nonEmpty.has(slot) != storage->isEmptied(slot)) continue;
    if (storage->isEmptied(slot)) {
      emptied_.emplace_back(storage, slot);
      changed = true;
    } else {
      expectLiving(*storage, pageOf(slot), bitOf(slot));
    }
  }
  return changed;
}

void Stats::expectLiving(Storage& storage, std::uint32_t page, Mask places) {
  const Mask unmarked = places & ~storage.nonEmpty.page(page);
  const Mask living = unmarked & ~storage.emptiedAmong(page, unmarked);
  if (living == 0) return;
  storage.nonEmpty.add(page, living);
  store_->hasSlotExtras = true;
}

void Stats::poll(const Storage& storage) {
  const bool isAll = isInGrid(storage);
  const std::uint32_t pages =
      isAll ? world_->pageCount() & 0x3ff'ffffU : std::max(storage.watched.pageCount(), storage.lent.pageCount());
  if (storage.mayBeHeld(pages) == 0 && storage.lent.pageCount() == 0) return;
  for (std::uint32_t page = 0; page < pages; ++page) {
    const Mask held = storage.present(page) & storage.mayBeHeld(page);
    Mask due = isAll ? held : held & storage.watched.page(page);
    if (storage.hasVital()) due |= held & ~(storage.emptiedAmong(page, held) ^ storage.nonEmpty.page(page));
    forSlots(page, due, [&](std::uint32_t slot) { look(slot); });
  }
}

void Stats::pollAll() {
  for (const Storage* storage : store_->watchedStorages()) poll(*storage);
}

RONDEL_NOINLINE bool Stats::noteLent(Storage& storage, std::uint32_t slot) {
  if (!storage.allLent && !storage.lent.has(slot)) storage.lent.add(slot);
  if (storage.hasVital() && !storage.nonEmpty.has(slot)) expectLiving(storage, pageOf(slot), bitOf(slot));
  if (storage.type().listModifiers != nullptr)
    watches_.edit(watch(slot, Kind::component, storage.number() << 16U)).isKept = true;
  if (!storage.watched.has(slot)) return storage.hasVital() || isInGrid(storage);
  expose(slot);
  return true;
}

void Stats::notify(std::uint32_t slot, Kind kind, std::uint32_t what, bool reorders) {
  forWatches(slot, [&](Id id) {
    const Watch& watch = watches_[id];
    if ((watch.kind == kind && watch.what == what) || (reorders && watch.kind == Kind::order)) changed_.push_back(id);
  });
}

void Stats::findNear(const Axes& axes, const Point& centre, double radius, std::vector<std::uint32_t>& slots) {
  Storage& storage = wholeStorage(*axes.storage);
  const bool isRead = world_->tracksReads;
  if (!(radius < 0x1p30) || !(isRead || (dispatcher_->isUpdating && ++dispatcher_->searches > searchesWithoutGrid))) {
    if (isRead) read(0, Kind::population, storage.number() + 1);
    return storage.forEach([&](std::uint32_t slot) {
      slots.push_back(slot);
      if (isRead) readComponent(slot, storage);
    });
  }
  if (!isRead && dispatcher_->searches == searchesWithoutGrid + 1 && world_->keepsGrid) poll(storage);
  if (world_->keepsGrid && !isInGrid(storage)) store_->watch(storage);  // The position has been named anew.
  grid_.prepare(axes, radius, changed_);
  if (!world_->keepsGrid) {
    refresh();
    // The running steps may go on to move their own entities.
    for (Frame* frame = world_->top; frame != nullptr; frame = frame->parent)
      frame->flags |= Frame::wrote | Frame::changed;
    world_->disturb();
  }
  // A modifier may search too, and so must not run once the slots are found.
  if (!isRead) settle();
  slots.clear();
  const std::span<const std::uint32_t> buckets = grid_.search(centre, radius, slots);
  if (!isRead) return;
  if (counts_.empty()) counts_.push({});
  for (const std::uint32_t bucket : buckets) {
    if (grid_.watchOf(bucket) == 0) {
      grid_.setWatch(bucket, watches_.add({.slot = bucket, .kind = Kind::bucket}));
      ++counts_.edit(0).buckets;
    }
    addEdge(grid_.watchOf(bucket));
  }
}

void Stats::endSearches() {
  dispatcher_->searches = 0;
  if (!world_->keepsGrid || (!counts_.empty() && counts_[0].buckets != 0)) return;
  grid_.clear();
  refresh();
}

void Stats::release(Id id) {
  if (watches_[id].kind == Kind::none || watches_[id].terms.size != 0) return;
  Watch& watch = watches_.edit(id);
  const bool wasStat = watch.isStat;
  watch.isStat = false;
  for (Id next = wasStat && watch.isListed ? records_[watch.slot].firstReader : 0; next != 0;) {
    const Id reader = std::exchange(next, readers_[next].next);
    if (readers_[reader].kind == ModifierReader::Kind::subject &&
        catalog.modifier(readers_[reader].what).stat == &fieldOf(id))
      dropReader(reader);
  }
  if (watch.firstEdge != 0 || watch.isKept) return;
  if (watch.kind == Kind::shared && watch.isListed) dropReader(watch.slot, ModifierReader::Kind::shared, id);
  if (watch.kind == Kind::bucket) {
    if (grid_.watchOf(watch.slot) == id) grid_.setWatch(watch.slot, 0);
    --counts_.edit(0).buckets;
  }
  if (watch.isListed) {
    bool isStorageWatched = false;
    if (records_[watch.slot].firstWatch == id) records_.edit(watch.slot).firstWatch = watch.next;
    forWatches(watch.slot, [&](Id other) {
      if (watches_[other].next == id) watches_.edit(other).next = watch.next;
      isStorageWatched =
          isStorageWatched || (watches_[other].keepsDigest() && watches_[other].storage() == watch.storage());
    });
    // So that a unit whose last buff has gone is as quick as it was before.
    if (watch.keepsDigest() && !isStorageWatched) store_->numbered(watch.storage()).watched.remove(watch.slot);
    if (records_[watch.slot].firstWatch == 0) dispatcher_->exposed.remove(watch.slot);
  }
  watch.kind = Kind::none;
  watches_.erase(id);
}

}  // namespace rondel::detail
