#pragma once

#include <exception>
#include <rondel/core/detail/image_parts.hpp>

#include "dispatch/dispatcher.hpp"
#include "stats/graph.hpp"
#include "stats/terms.hpp"
#include "store/grid.hpp"

namespace rondel::detail {

/// Keeps the modified fields of one world up to date, and finds the vital fields that have been emptied. Of all that it
/// holds, only the bases, and what pools have spent, are state.
///
/// Whoever changes something tells it so, and then calls `settle`. That marks as *dirty* all the stats that may change,
/// works each out, pulling in the dirty ones that it reads, and only then tells the game what has moved.
class Stats {
 public:
  using Undo = std::function<void()>;
  /// How a stat whose component has just been given its fields takes its modifiers.
  enum class Start : std::uint8_t {
    running,
    fresh,    // No event is sent, nothing is carried, and what is full by its base is full.
    resumed,  // No event is sent, and nothing is carried.
  };

  Stats(WorldView& world, Store& store, const Registry& registry, Dispatcher& dispatcher, const Family& family,
        TableName name);

  StatCatalog catalog;
  /// While it is set, no field that has an `atMost` runs its `onChanged`, and no vital field counts as emptied.
  bool mutesPools = false;

  // pairs.cpp: which modifiers apply to whom.

  /// For a component that is new, or has been attached again. Of a new entity's, all take the first before any the
  /// second.
  void addSubject(std::uint32_t slot, Storage& storage, bool isNew);
  void addHolder(std::uint32_t slot, const Storage& storage, bool isNew);
  /// For the stats that are dirty, of one component or, for null, of all.
  void markStart(std::uint32_t slot, const Storage* storage, Start start);
  /// Before a component goes.
  void remove(std::uint32_t slot, Storage& storage);
  /// For when a subject has come within one of a holder's scopes, or is about to leave it.
  void relate(std::uint32_t holder, const Storage& storage, Scope scope, std::uint32_t subject, bool adds);
  /// After all its components and its family have gone.
  void forget(std::uint32_t slot);
  /// Whether it must hear of each entity and component that comes or goes.
  [[nodiscard]] bool followsAll() const { return !everywhere_.empty() || watched_.has(0) || world_->keepsGrid; }
  /// Whether it must hear of the components that this entity loses.
  [[nodiscard]] bool follows(std::uint32_t slot) const {
    return world_->watches && (watched_.has(slot) || followsAll());
  }

  // stats.cpp: upkeep.

  /// For when the registry has changed. If types are defined anew, `clear` comes before and `rebuild` after.
  void learn(bool redefines);
  void clear();
  void rebuild(std::span<const StatBase> bases);
  /// For when the tables have been put back. If they are another world's, `findStatsInUse` must follow.
  void refresh();
  void findStatsInUse();
  /// Frees what only entities that are gone have needed.
  void trim();
  void validate() const;

  // watches.cpp: what has changed.

  /// False until a modifier has read any entity's structure.
  [[nodiscard]] bool isStructureRead() const { return structureRead_.pageCount() != 0; }
  void structureChanged(std::uint32_t slot, bool reorders = false) {
    if (structureRead_.has(slot)) notify(slot, Watch::Kind::structure, 0, reorders);
  }
  void timeChanged() { notify(0, Watch::Kind::time, 0); }
  /// Null stands for all entities.
  void populationChanged(const Storage* storage) {
    notify(0, Watch::Kind::population, storage != nullptr ? storage->number() + 1 : 0);
  }
  /// Compares an entity with what was last seen of it. Returns whether there is anything to settle for that.
  bool look(std::uint32_t slot) {
    const bool emptied = lookAtVitals(slot);
    return ((world_->keepsGrid || watched_.has(slot)) && compareAll(slot)) || emptied;
  }
  /// Looks at all that a pointer may have changed, in one storage or in all.
  void poll(const Storage& storage);
  void pollAll();
  /// For a pointer to write through. Returns whether a write through it may have to be seen.
  bool noteLent(Storage& storage, std::uint32_t slot);
  /// Takes the vital field of these components as not empty, where that is so.
  void expectLiving(Storage& storage, std::uint32_t page, Mask places);
  /// The grid's. It is kept for as long as modifiers search it, or an update's searches go on.
  void findNear(const Axes& axes, const Point& centre, double radius, std::vector<std::uint32_t>& slots);
  void endSearches();
  [[nodiscard]] bool isInGrid(const Storage& storage) const { return world_->keepsGrid && grid_.storage() == &storage; }

  // reads.cpp: for the modifier that is being worked out.

  void read(std::uint32_t slot, Watch::Kind kind, std::uint32_t what = 0, Symbol key = {});
  void readField(std::uint32_t slot, const FieldInfo& field);
  void readComponent(std::uint32_t slot, const Storage& storage);
  double sharedPart(std::uint32_t part);
  /// As `LooseReads` has it. It returns what it was.
  bool setLoose(bool isLoose) { return std::exchange(running_->isLoose, isLoose); }

  // bases.cpp: assignments, and what stats are made of.

  [[nodiscard]] bool isWatched(std::uint32_t slot, const Storage& storage, std::size_t offset);
  /// Empty unless it is a stat, of a component that is there.
  [[nodiscard]] std::optional<double> baseOf(std::uint32_t slot, const FieldInfo& field);
  /// The entities that may have stats.
  [[nodiscard]] const SlotSet& withWatches() const { return records_.used; }
  /// Adds those that say more than their fields do, in no order.
  void copyBases(std::uint32_t slot, std::vector<StatBase>& bases);
  /// Takes the fields for results, which come from these. It passes over a field that is no longer there.
  void setBases(std::span<const StatBase> bases);
  /// Gives the stats among a copy of a component's fields their bases.
  void stripModifiers(std::uint32_t slot, const Storage& storage, void* copy);
  [[nodiscard]] Entity::Sheet explain(std::uint32_t slot, const FieldInfo& field);
  /// Returns false, and does nothing, unless the field has a carry, or it or one that it limits has modifiers.
  bool assign(std::uint32_t slot, const FieldInfo& field, double base);
  /// `writeField`, for a field that something may have to hear of.
  void write(Handle entity, const FieldInfo& field, bool isWatched, const std::function<void()>& write);

  // settle.cpp: working out.

  /// If a modifier fails, it counts for nothing, and its error is thrown at the end. With an `undo`, that is called
  /// first, and nothing has changed. But in a world with `onError`, the errors go there and nothing is undone.
  void settle(const Undo& undo) {
    if (hasWork()) settleNow(&undo, true);
  }
  void settle() {
    if (hasWork()) settleNow(nullptr, true);
  }
  [[nodiscard]] bool hasWork() const {
    return !tasks_.empty() || !changed_.empty() || !unused_.empty() || !failures_.empty() || !emptied_.empty();
  }
  /// For a load. It sends no events and throws nothing. If it `keepsFields`, or a modifier fails, all fields keep what
  /// they were loaded with.
  void settleSilently(bool keepsFields) {
    isLoading_ = false;
    settleNow(nullptr, false, keepsFields);
  }
  /// Until `settleSilently`, no modifier changes a field.
  void beginLoad() { isLoading_ = true; }
  [[nodiscard]] bool isSettling() const { return isSettling_; }

  // limits.cpp and reports.cpp: what follows.

  /// For a field that someone else has brought down to its limit.
  void noteLimited(std::uint32_t slot, const FieldInfo& field, double from);
  /// What falling limits have taken in the outermost step that is running, by entity and pool.
  std::map<std::pair<Handle, std::uint32_t>, double> taken;

 private:
  /// What it keeps of one entity.
  struct Record {
    Id firstWatch = 0;
    Id firstReader = 0;
    /// Whether it has had a watch that is compared after a stat has moved.
    bool isReadLoosely = false;
  };
  struct Holding {
    std::uint32_t holder = 0;
    std::uint32_t modifier = 0;
  };
  /// Each takes 24 bytes, and the time to work it out.
  static constexpr std::uint32_t mostWidePairs = 4'000'000;

  struct Counts {
    /// Pairs of the scopes `any` and `siblings`, and watches of the grid's buckets.
    std::uint32_t widePairs = 0;
    std::uint32_t buckets = 0;
  };
  /// What one settling knows of one field.
  struct Task {
    static constexpr std::uint32_t nothingStale = 0xffff'ffff;

    Id watch = 0;
    const FieldInfo* field = nullptr;
    /// No term before this is stale.
    std::uint32_t firstStale = nothingStale;
    /// How often it has been worked out.
    std::uint32_t turns = 0;
    /// Its digest before it first `moved`.
    std::uint64_t from = 0;
    bool moved = false;
    /// Whether it must be worked out, and whether that is going on.
    bool dirty = false;
    bool open = false;
    /// Whether its base was assigned, it was written through a pointer, or its limit has moved it.
    bool wasAssigned = false;
    bool wasWritten = false;
    bool wasCarried = false;
    Start start = Start::running;
  };
  /// A modifier, or a shared part of one, that is being worked out.
  struct Evaluation {
    Id stat = 0;
    std::uint32_t holder = 0;
    std::uint32_t subject = 0;
    std::uint32_t modifier = 0;
    Id shared = 0;
    /// Whether it has several subjects.
    bool isWide = false;
    bool isLoose = false;
    /// For one with a single subject: its reader, and the last of that one's edges which this run has needed.
    Id reader = 0;
    Id lastEdge = 0;
  };
  class Running;
  class Lister;
  struct Failure {
    /// The stat, and the pair unless the stat itself has failed.
    Id stat = 0;
    std::optional<std::pair<std::uint32_t, std::uint32_t>> pair{};
    std::exception_ptr error{};
  };
  struct Report {
    Handle entity{};
    const FieldInfo* field = nullptr;
    std::array<double, 2> fromAndTo{};
    /// An assignment is no `statChanged`.
    enum class Cause : std::uint8_t { modifiers, assignment, emptied } cause{};
  };

  // pairs.cpp
  const FieldInfo* statOf(std::uint32_t modifier);
  template <class Visit>
  void forSubjects(std::uint32_t holder, std::uint32_t modifier, Visit visit);
  void addPair(std::uint32_t holder, std::uint32_t modifier, std::uint32_t subject);
  void erasePair(Id stat, std::uint32_t index);
  void dropPair(Id stat, std::uint32_t holder, std::uint32_t modifier);
  void list(std::uint32_t holder, const Storage& storage, Scope scope, std::uint32_t subject, bool adds);
  void listAll(std::uint32_t holder, const Storage& storage, bool adds);
  void markStale(Id stat, std::uint32_t index);
  /// Marks the pairs of one holder's modifier, or those of one stat that `isMeant(modifier)`.
  void markHolder(std::uint32_t holder, std::uint32_t modifier);
  void markPairs(Id stat, const std::function<bool(std::uint32_t)>& isMeant);
  void ownFieldChanged(std::uint32_t holder, const FieldInfo& field);

  // watches.cpp
  Record& enter(std::uint32_t slot);
  [[nodiscard]] RONDEL_INLINE Id find(std::uint32_t slot, Watch::Kind kind, std::uint32_t what, Symbol key = {}) const {
    Id id = records_[slot].firstWatch;
    while (id != 0 && (watches_[id].what != what || watches_[id].kind != kind || watches_[id].key != key))
      id = watches_[id].next;
    return id;
  }
  [[nodiscard]] Id find(std::uint32_t slot, const FieldInfo& field) const {
    return find(slot, Watch::Kind::field, field.id, field.key);
  }
  /// Calls `visit(id)` for each of an entity's watches. It may add others.
  template <class Visit>
  void forWatches(std::uint32_t slot, Visit visit) const {
    for (Id id = records_[slot].firstWatch; id != 0; id = watches_[id].next) visit(id);
  }
  Id watch(std::uint32_t slot, Watch::Kind kind, std::uint32_t what, Symbol key = {});
  Id statWatch(std::uint32_t slot, const FieldInfo& field);
  RONDEL_INLINE const FieldInfo& fieldOf(Id id) { return catalog.field(watches_[id].what, watches_[id].key); }
  /// Null while the entity lacks it.
  [[nodiscard]] std::byte* componentOf(const Watch& watch) const {
    const Storage& storage = store_->numbered(watch.storage());
    return watch.isListed && storage.has(watch.slot) ? storage.address(watch.slot) : nullptr;
  }
  /// Takes what a stat's field holds for its base.
  void bind(Id stat, const FieldInfo& field);
  void expose(std::uint32_t slot);
  std::uint64_t digestNow(Id id, const std::byte* component);
  /// Returns whether what it watches has changed.
  RONDEL_INLINE bool compare(Id id) {
    const Watch& watch = watches_[id];
    const std::byte* component = watch.keepsDigest() ? componentOf(watch) : nullptr;
    if (component == nullptr) return false;
    const std::uint64_t digest =
        watch.kind == Watch::Kind::field ? fieldOf(id).digest(component) : digestNow(id, component);
    return digest != watch.seen && noteWrite(id, component, digest);
  }
  bool noteWrite(Id id, const std::byte* component, std::uint64_t digest);
  bool compareAll(std::uint32_t slot);
  bool lookAtVitals(std::uint32_t slot);
  void notify(std::uint32_t slot, Watch::Kind kind, std::uint32_t what, bool reorders = false);
  void release(Id id);

  // reads.cpp
  [[nodiscard]] Id findReader(std::uint32_t slot, ModifierReader::Kind kind, std::uint32_t what) const;
  Id readerFor(const Watch& read);
  void addEdge(Id watch);
  void dropEdges(Id first);
  void dropReader(Id id);
  void dropReader(std::uint32_t slot, ModifierReader::Kind kind, std::uint32_t what);
  void markReaders(Id watch);
  void workOutShared(Id id);
  /// Fills `contribution` with what a pair gives.
  void evaluate(const Evaluation& pair, const FieldInfo& stat, Contribution& contribution);

  // bases.cpp
  double baseOf(Id stat, const FieldInfo& field, const std::byte* component);
  void liftEntries(std::uint32_t slot, const FieldInfo& map);
  void takeEntryBases(std::uint32_t slot, const FieldInfo& map);
  Value keyOf(Id stat, const FieldInfo& field, const Term& term);

  // settle.cpp
  /// It is good until the next is made.
  Task& taskOf(Id id) { return watches_[id].task != 0 ? tasks_[watches_[id].task - 1] : addTask(id); }
  Task& addTask(Id id);
  [[nodiscard]] bool isOpen(Id id) const { return watches_[id].task != 0 && tasks_[watches_[id].task - 1].open; }
  Task& markDirty(Id stat);
  bool foldInPlace(Id stat, const FieldInfo& field);
  void fail(Id stat, std::optional<std::pair<std::uint32_t, std::uint32_t>> pair = {});
  void clearFailure(Id stat, std::optional<std::pair<std::uint32_t, std::uint32_t>> pair = {});
  void settleNow(const Undo* undo, bool tells, bool keepsFields = false);
  void workOutAll();
  void zeroEmptiedVitalBases();
  void workOutStaleParts();
  void workOutOpen();
  void pull(Id stat);
  bool open(Id stat);
  void workOut(Id stat);
  std::uint32_t workOutPair(Id stat, const FieldInfo& field, std::uint32_t index);
  std::optional<double> combine(Id stat, const FieldInfo& field);
  std::optional<double> valueOf(Id stat, const FieldInfo& field, const std::byte* component);
  void noteMove(Id id);
  void move(Id id, std::byte* component, std::optional<double> value);
  [[noreturn]] void throwCycle(Id stat);

  // limits.cpp
  double poolValue(Id stat, const FieldInfo& field, const std::byte* component, double result);
  void carry(Id limit, std::byte* component);
  void noteTaken(std::uint32_t slot, const FieldInfo& pool, double amount);

  // reports.cpp
  void finish(bool tells);
  void tell(const Report& report);

  WorldView* world_;
  Store* store_;
  Dispatcher* dispatcher_;
  const Family* family_;
  const Channel* statChanged_ = nullptr;

  SlotSet watched_;
  /// The entities that have had a watch which `structureChanged` tells.
  SlotSet structureRead_;
  SlotTable<Record> records_;
  Pool<Watch> watches_;
  Pool<ModifierReader> readers_;
  Pool<Edge> edges_;
  Terms terms_;
  SpatialGrid grid_;
  /// The modifiers whose scope is `any`.
  Table<Holding> everywhere_;
  /// By the number of a storage that a file defines: the fields that its modifiers have read with no edge.
  Table<Mask> ownReads_;
  Table<Counts> counts_;

  // What one settling has to do.
  std::vector<Task> tasks_;
  /// Watches whose readers are still to be marked; stats that are dirty; and shared parts that are stale.
  std::vector<Id> changed_;
  std::vector<Id> queue_;
  std::vector<Id> staleParts_;
  /// Fields that have moved, and that something may read loosely.
  std::vector<std::pair<std::uint32_t, const FieldInfo*>> moved_;
  /// Each reads the next, and `depth_` of them are on the call stack.
  std::vector<Id> open_;
  std::size_t depth_ = 0;
  Evaluation* running_ = nullptr;
  std::vector<Id> unused_;
  std::vector<std::pair<Storage*, std::uint32_t>> emptied_;
  std::vector<Failure> failures_;
  std::vector<Report> reports_;
  bool isSettling_ = false;
  /// While it is set, fields hold results whose bases are still to come.
  bool isLoading_ = false;
  bool hasVitalMoved_ = false;
  /// These keep their memory from one stat to the next. The first is by `depth_`.
  std::array<Contribution, 10> contributions_;
  std::vector<std::vector<double>> amounts_;
};

/// A stat that reads a dirty one works that out first, on the call stack. Past a depth, it throws this, and starts
/// again afterwards.
struct TooDeep {};

/// What a field that was at `value` comes to when its limit goes from `from` to `to`, before it is brought within that.
double carried(Registry::StatOptions::Carry carry, double value, double from, double to);

}  // namespace rondel::detail
