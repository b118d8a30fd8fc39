// Runs modifiers, notes what they read, and marks them when that changes.

#include <algorithm>
#include <rondel/core/detail/query.hpp>

#include "stats/stats.hpp"

namespace rondel::detail {
namespace {

using Kind = Watch::Kind;
using Knowledge = Watch::Knowledge;

constexpr unsigned partBits = std::bit_width(mostSharedParts - 1);

}  // namespace

/// Makes an evaluation the running one, for as long as it lives. One with no stat and no part is not tracked.
class Stats::Running {
 public:
  Running(Stats& stats, const Evaluation& evaluation, bool tracks)
      : stats_(&stats),
        own_(evaluation),
        outer_(std::exchange(stats.running_, &own_)),
        tracked_(std::exchange(stats.world_->tracksReads, tracks)) {
    stats.world_->refreshDirectSlots();
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    stats_->running_ = outer_;
    stats_->world_->tracksReads = tracked_;
    stats_->world_->refreshDirectSlots();
  }

 private:
  Stats* stats_;
  Evaluation own_;
  Evaluation* outer_;
  bool tracked_;
};

Id Stats::findReader(std::uint32_t slot, ModifierReader::Kind kind, std::uint32_t what) const {
  Id id = records_[slot].firstReader;
  while (id != 0 && (readers_[id].what != what || readers_[id].kind != kind)) id = readers_[id].next;
  return id;
}

/// What a modifier with several subjects reads of its holder is noted once for them all.
Id Stats::readerFor(const Watch& read) {
  const Evaluation& own = *running_;
  const bool isHolders = !own.isWide || read.kind == Kind::shared ||
                         (read.isListed && read.slot == own.holder && own.holder != own.subject);
  ModifierReader wanted{.slot = isHolders ? own.holder : own.subject,
                        .what = own.modifier,
                        .kind = isHolders ? ModifierReader::Kind::holder : ModifierReader::Kind::subject,
                        .keepsEdges = !own.isWide};
  if (own.shared != 0) wanted = {.slot = own.holder, .what = own.shared, .kind = ModifierReader::Kind::shared};
  if (const Id known = findReader(wanted.slot, wanted.kind, wanted.what)) return known;
  Record& record = enter(wanted.slot);
  wanted.next = record.firstReader;
  return record.firstReader = readers_.add(wanted);
}

void Stats::addEdge(Id watch) {
  Evaluation& own = *running_;
  const Watch& read = watches_[watch];
  const Id reader = own.reader != 0 ? own.reader : readerFor(read);
  const std::uint32_t run = readers_[reader].run;
  const Id next = own.lastEdge != 0 ? edges_[own.lastEdge].next : readers_[reader].firstEdge;
  if (own.isWide) {
    // Its edges come from many runs. One that is there is in both lists.
    for (Id ofWatch = read.firstEdge, ofReader = next; ofWatch != 0 && ofReader != 0;
         ofWatch = edges_[ofWatch].nextOfWatch, ofReader = edges_[ofReader].next) {
      if (edges_[ofWatch].reader == reader || edges_[ofReader].watch == watch) return;
    }
  } else {
    own.reader = reader;
    if (next != 0 && edges_[next].watch == watch) {
      edges_.edit(own.lastEdge = next).run = run;
      return;
    }
    if (read.firstEdge != 0 && edges_[read.firstEdge].reader == reader && edges_[read.firstEdge].run == run) return;
  }
  const Id edge = edges_.add({watch, reader, next, 0, read.firstEdge, run});
  if (read.firstEdge != 0) edges_.edit(read.firstEdge).previousOfWatch = edge;
  watches_.edit(watch).firstEdge = edge;
  (own.lastEdge != 0 ? edges_.edit(own.lastEdge).next : readers_.edit(reader).firstEdge) = edge;
  if (!own.isWide) own.lastEdge = edge;
}

/// Drops a reader's edges, from this one on.
void Stats::dropEdges(Id first) {
  for (Id next = first; next != 0;) {
    const Edge edge = edges_[next];
    edges_.erase(std::exchange(next, edge.next));
    (edge.previousOfWatch != 0 ? edges_.edit(edge.previousOfWatch).nextOfWatch : watches_.edit(edge.watch).firstEdge) =
        edge.nextOfWatch;
    if (edge.nextOfWatch != 0) edges_.edit(edge.nextOfWatch).previousOfWatch = edge.previousOfWatch;
    if (watches_[edge.watch].firstEdge == 0) unused_.push_back(edge.watch);
  }
}

RONDEL_NOINLINE void Stats::dropReader(Id id) {
  const ModifierReader reader = readers_[id];
  dropEdges(reader.firstEdge);
  Id before = 0;
  for (Id one = records_[reader.slot].firstReader; one != id; one = readers_[one].next) before = one;
  (before != 0 ? readers_.edit(before).next : records_.edit(reader.slot).firstReader) = reader.next;
  readers_.erase(id);
}

void Stats::dropReader(std::uint32_t slot, ModifierReader::Kind kind, std::uint32_t what) {
  if (const Id id = findReader(slot, kind, what)) dropReader(id);
}

void Stats::markReaders(Id watch) {
  Id kept = 0;
  while (const Id edge = kept != 0 ? edges_[kept].nextOfWatch : watches_[watch].firstEdge) {
    const ModifierReader reader = readers_[edges_[edge].reader];
    // The watch of an entity that is gone must not wait for a modifier which may never run again.
    if (reader.keepsEdges && watches_[watch].isListed) {
      kept = edge;
    } else {
      dropReader(edges_[edge].reader);
    }
    if (reader.kind == ModifierReader::Kind::holder) {
      markHolder(reader.slot, reader.what);
    } else if (reader.kind == ModifierReader::Kind::shared) {
      if (watches_[reader.what].knowledge == Knowledge::known) watches_.edit(reader.what).knowledge = Knowledge::stale;
      staleParts_.push_back(reader.what);
    } else if (const Id stat = find(reader.slot, *catalog.modifier(reader.what).stat)) {
      markPairs(stat, [&](std::uint32_t modifier) { return modifier == reader.what; });
    }
  }
}

void Stats::read(std::uint32_t slot, Kind kind, std::uint32_t what, Symbol key) {
  addEdge(watch(slot, kind, what, key));
}

void Stats::readField(std::uint32_t slot, const FieldInfo& field) {
  const Evaluation& own = *running_;
  const Storage& storage = *field.storage;
  const Id known = find(slot, field);
  // Each write to a component from a file is announced, so its own modifiers need no watch to hear of it.
  if (known == 0 && !own.isWide && slot == own.holder && &storage == catalog.modifier(own.modifier).storage &&
      !storage.type().definition.isNull()) {
    if (storage.number() >= ownReads_.size()) ownReads_.push(0, storage.number() + 1 - ownReads_.size());
    ownReads_.edit(storage.number()) |= bitOf(field.id);
    return;
  }
  if (own.isLoose || !field.isNumber)
    return read(slot, known != 0 && known == own.stat ? Kind::base : Kind::value, field.id);
  const Id id = known != 0 ? known : watch(slot, Kind::field, field.id);
  addEdge(id);
  if (!storage.has(slot)) return;
  if (isOpen(id)) throwCycle(id);
  compare(id);
  if (watches_[id].task != 0 && taskOf(id).dirty) pull(id);
}

RONDEL_NOINLINE void Stats::readComponent(std::uint32_t slot, const Storage& storage) {
  const auto readAll = [&](const Storage& own) {
    read(slot, Kind::component, own.number() << 16U);
    // The stat that is being worked out shows its base.
    if (const Id stat = running_->stat;
        stat != 0 && watches_[stat].slot == slot && watches_[stat].storage() == own.number())
      read(slot, Kind::base, watches_[stat].what, watches_[stat].key);
  };
  if (!storage.type().mayCachePointers) return readAll(storage);
  read(slot, Kind::structure);
  store_->forComponents(slot, readAll);
}

void Stats::evaluate(const Evaluation& pair, const FieldInfo& stat, Contribution& contribution) {
  const auto [storage, info, target] = catalog.modifier(pair.modifier);
  contribution.terms.clear();
  if (!contribution.key.isNull()) contribution.key = {};
  contribution.stat = stat.name;
  contribution.termNames = stat.rule->terms;
  const Running running(*this, pair, pair.stat != 0);
  Evaluation& own = *running_;
  if (!pair.isWide && pair.stat != 0) own.reader = findReader(pair.holder, ModifierReader::Kind::holder, pair.modifier);
  if (own.reader != 0) ++readers_.edit(own.reader).run;
  if (info->evaluatePart == nullptr && pair.stat != 0) {
    own.isLoose = true;
    readComponent(pair.holder, *storage);
    if (storage->type().mayCachePointers) readComponent(pair.subject, *storage);
  }
  FirstException exception;
  exception.attempt([&] {
    info->evaluate(*info, storage->address(pair.holder), {*world_, world_->handleAt(pair.holder)},
                   {*world_, world_->handleAt(pair.subject)}, contribution);
  });
  // It no longer depends on what this run has not read.
  if (own.reader != 0 && own.lastEdge == 0) {
    dropReader(own.reader);
  } else if (own.reader != 0 && edges_[own.lastEdge].next != 0) {
    dropEdges(std::exchange(edges_.edit(own.lastEdge).next, 0));
  }
  exception.rethrow();
}

RONDEL_NOINLINE void Stats::workOutShared(Id id) {
  const Watch part = watches_[id];
  const ModifierInfo& info = *catalog.modifier(part.what >> partBits).info;
  dropReader(part.slot, ModifierReader::Kind::shared, id);
  const Running running(*this, {.holder = part.slot, .modifier = part.what >> partBits, .shared = id, .isWide = true},
                        true);
  std::optional<double> value;
  const auto keep = [&] {
    const bool isSame = value ? part.knowledge == Knowledge::stale && digestOf(*value) == digestOf(part.base)
                              : part.knowledge == Knowledge::failed;
    if (!isSame && part.knowledge != Knowledge::nothing) changed_.push_back(id);
    watches_.edit(id).knowledge = value ? Knowledge::known : Knowledge::failed;
    watches_.edit(id).base = value.value_or(0);
  };
  try {
    value = info.evaluatePart(info, part.what & ((1U << partBits) - 1), {*world_, world_->handleAt(part.slot)});
  } catch (const TooDeep&) {
    throw;
  } catch (...) {
    keep();
    throw;
  }
  keep();
}

double Stats::sharedPart(std::uint32_t part) {
  const Evaluation& own = *running_;
  if (!world_->tracksReads) {
    const ModifierInfo& info = *catalog.modifier(own.modifier).info;
    return info.evaluatePart(info, part, {*world_, world_->handleAt(own.holder)});
  }
  const Id id = watch(own.holder, Kind::shared, own.modifier << partBits | part);
  addEdge(id);
  if (watches_[id].knowledge != Knowledge::known) workOutShared(id);
  return watches_[id].base;
}

RONDEL_FLATTEN void readsField(WorldView& world, Handle entity, const StorageView& storage, std::size_t offset) {
  if (world.alive(entity)) world.stats->readField(entity.slot, world.stats->catalog.fieldAt(storage, offset));
}

void readsMember(WorldView& world, Handle entity, const TypeTag& tag, const void* member) {
  const Storage& storage = wholeStorage(requireStorage(world, tag));
  const auto offset = static_cast<std::size_t>(static_cast<const std::byte*>(member) - storage.address(entity.slot));
  if (std::ranges::count(storage.type().fields, offset, &Field::offset) != 0)
    return readsField(world, entity, storage, offset);
  world.stats->readComponent(entity.slot, storage);
}

void readsStructure(WorldView& world, Handle entity) {
  if (world.alive(entity)) world.stats->read(entity.slot, Kind::structure);
}

void readsPopulation(WorldView& world, const StorageView* storage) {
  if (storage == nullptr || !storage->name.empty())
    world.stats->read(0, Kind::population, storage != nullptr ? wholeStorage(*storage).number() + 1 : 0);
}

void readsTime(WorldView& world) { world.stats->read(0, Kind::time); }

double sharedPart(WorldView& world, std::uint32_t part) { return world.stats->sharedPart(part); }

LooseReads::LooseReads(WorldView& world) : world_(&world), wasLoose_(world.stats->setLoose(true)) {}

LooseReads::~LooseReads() { world_->stats->setLoose(wasLoose_); }

}  // namespace rondel::detail
