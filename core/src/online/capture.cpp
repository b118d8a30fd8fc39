// Reads a world into a `WireState`.

#include <algorithm>
#include <rondel/core/detail/values.hpp>

#include "mixing.hpp"
#include "online/wire_state.hpp"
#include "snapshot/records.hpp"
#include "snapshot/walk.hpp"

namespace rondel::detail {
namespace {

/// A column that is being made, a page at a time.
class OpenColumn {
 public:
  explicit OpenColumn(const FactColumn* earlier) {
    if (earlier != nullptr) earlier_ = *earlier;
    made.reserve(earlier_.size());
  }

  using ValueAt = std::function<Value(std::uint32_t)>;

  /// Ends the page. `valueAt(place)` is null for a column of words.
  void close(std::uint32_t page, const ValueAt& valueAt, std::optional<std::uint64_t> commonWord = {}) {
    const FactPage* old = earlierPage(page);
    if (old != nullptr && old->present == present && old->words == words) {
      made.push_back(earlier_.front());
    } else {
      made.push_back(std::make_shared<const FactPage>(
          FactPage{page, present, commonWord, words, valueAt ? valuesOf(old, valueAt) : std::vector<Value>()}));
    }
    present = 0;
    words = {};
  }
  /// Adds a page whose places all have one word. Most are so, and were so before.
  void addAlike(std::uint32_t page, Mask places, std::uint64_t word, const ValueAt& valueAt) {
    if (const FactPage* old = earlierPage(page); old != nullptr && old->present == places && old->commonWord == word)
      return made.push_back(earlier_.front());
    present = places;
    forSlots(0, places, [&](std::uint32_t place) { words[place] = word; });
    close(page, valueAt, word);
  }

  FactColumn made;
  Mask present = 0;
  std::array<std::uint64_t, pageSize> words{};
  /// For a column of names.
  std::vector<Symbol> names;

 private:
  const FactPage* earlierPage(std::uint32_t page) {
    while (!earlier_.empty() && earlier_.front()->page < page) earlier_ = earlier_.subspan(1);
    return !earlier_.empty() && earlier_.front()->page == page ? earlier_.front().get() : nullptr;
  }

  [[nodiscard]] std::vector<Value> valuesOf(const FactPage* old, const ValueAt& valueAt) const {
    std::vector<Value> values(pageSize);
    std::optional<std::uint32_t> last;
    forSlots(0, present, [&](std::uint32_t place) {
      if (old != nullptr && (old->present & bitOf(place)) != 0 && old->words[place] == words[place]) {
        values[place] = old->values[place];
      } else {
        values[place] = last && words[*last] == words[place] ? values[*last] : valueAt(place);
      }
      last = place;
    });
    return values;
  }

  std::span<const std::shared_ptr<const FactPage>> earlier_;
};

/// Fills columns from `walkState`.
class Capturer {
 public:
  using Kind = FactKey::Kind;

  Capturer(const WorldData& world, const Agreement& agreement, const std::vector<Mask>* visible,
           const WireState& earlier)
      : world_(&world), agreement_(&agreement), visible_(visible), earlier_(&earlier) {
    for (const Storage& storage : world.components.storages())
      indexes_.push_back(
          static_cast<std::uint32_t>(std::ranges::lower_bound(agreement.components, storage.name, {}, &TypeInfo::name) -
                                     agreement.components.begin()));
    for (std::size_t kind = 0; kind < ofEntities_.size(); ++kind)
      ofEntities_[kind] = &addColumn({static_cast<Kind>(kind)});
  }

  void slots(std::uint32_t page, Mask places) {
    if (const Symbol kind = world_->slots.kindOfPage(page); !kind.empty()) setName({Kind::kind}, page * pageSize, kind);
    OpenColumn& generations = column({Kind::generation});
    OpenColumn& births = column({Kind::birth});
    const SlotWord* words = &world_->slotWords[slotAt(page, 0)];
    Mask reused = 0;
    Mask alive = 0;
    forSlots(0, places, [&](std::uint32_t place) {
      if (generationOf(words[place]) != 1) {
        reused |= bitOf(place);
        generations.words[place] = generationOf(words[place]);
      }
      if ((words[place] & aliveBit) == 0) return;
      alive |= bitOf(place);
      births.words[place] = world_->slots.birthOf(slotAt(page, place));
    });
    generations.present = reused;
    births.present = alive;
    if (reused != 0) generations.close(page, {});
    if (alive != 0) births.close(page, {});
  }
  void components(const Storage& storage, std::uint32_t page, Mask present) {
    FactKey key{storage.isCover() ? Kind::covered : Kind::component, indexOf(storage)};
    std::vector<OpenColumn*>& own = ofStorage_[&storage];
    if (own.empty()) {
      own.push_back(&column(key));
      key.kind = storage.isCover() ? Kind::coveredField : Kind::field;
      for (; key.field < storage.type().fields.size(); ++key.field) own.push_back(&column(key));
    }
    own.front()->addAlike(page, present, 0, {});
    for (std::size_t index = 1; index < own.size(); ++index)
      addField(storage, storage.type().fields[index - 1], page, present, *own[index]);
  }
  void duration(std::uint32_t slot, const Storage& storage, double time) {
    set({Kind::duration, indexOf(storage)}, slot, digestOf(time));
  }
  void period(std::uint32_t slot, const Storage& storage, const Every& every, const Period& period) {
    const auto [entry, isNew] = periodNotes_.try_emplace(&every);
    if (isNew) std::ranges::copy(notesOf(every), entry->second.begin());
    const auto& [since, done, length] = entry->second;
    set({Kind::note, indexOf(storage), 0, since}, slot, digestOf(period.since));
    set({Kind::note, indexOf(storage), 0, done}, slot, digestOf(period.done));
    if (!every.field.empty()) set({Kind::note, indexOf(storage), 0, length}, slot, digestOf(period.length));
  }
  void priority(std::uint32_t slot, Symbol component, const Priority& moved) {
    set({Kind::priority, indexOf(world_->components.storage(component)), 0, moved.keyword}, slot,
        static_cast<std::uint64_t>(moved.priority));
  }
  void base(const StatBase& stat) {
    const std::uint32_t index = indexOf(world_->components.storage(stat.component));
    set({Kind::base, index, 0, stat.field}, stat.slot, stat.base ? digestOf(*stat.base) : FieldInfo::absent);
    if (stat.unspent) set({Kind::note, index, 0, unspentNoteOf(stat.field)}, stat.slot, digestOf(*stat.unspent));
  }
  RONDEL_INLINE void family(std::uint32_t slot, const Family::Member& member) {
    if (member.parent == Family::none) return;
    set({Kind::parent}, slot, member.parent);
    std::uint32_t next = member.next;
    while (next != Family::none && visible_ != nullptr && ((*visible_)[pageOf(next)] & bitOf(next)) == 0)
      next = world_->families.of(next).next;
    if (next != Family::none) set({Kind::nextSibling}, slot, next);
  }
  void role(std::uint32_t slot, Symbol role) { setName({Kind::role}, slot, role); }
  void origin(std::uint32_t slot, const WorldImage::Origin& origin) {
    if (visible_ != nullptr) return;  // It may tell of an owner that is hidden, and only a rebase reads it.
    setName({Kind::originPrefab}, slot, origin.prefab);
    set({Kind::originPlace}, slot, origin.place);
    set({Kind::originOwner}, slot, std::uint64_t{origin.owner.generation} << 32U | origin.owner.slot);
  }
  void lifetime(std::uint32_t slot, double time) { set({Kind::lifetime}, slot, digestOf(time)); }

  void closePage(std::uint32_t page) {
    for (OpenColumn* own : begun_) {
      const auto nameAt = [&](std::uint32_t place) { return Value(own->names[place]); };
      own->close(page, !own->names.empty() ? std::cref(nameAt) : OpenColumn::ValueAt());
    }
    begun_.clear();
  }
  void moveInto(WireState& state) {
    for (auto& [key, own] : columns_) {
      if (!own.made.empty()) state.columns.emplace_hint(state.columns.end(), key, std::move(own.made));
    }
  }

 private:
  using Columns = std::map<FactKey, OpenColumn>;

  /// Null unless the client gets that entity.
  [[nodiscard]] Handle shown(Handle entity) const {
    return world_->alive(entity) && ((*visible_)[pageOf(entity.slot)] & bitOf(entity.slot)) != 0 ? entity : Handle{};
  }

  void addShownHandles(const Storage& storage, const Field& field, std::uint32_t page, Mask present,
                       OpenColumn& into) const {
    const auto read = [&](std::uint32_t place) {
      return withHandles(field.read(storage.address(slotAt(page, place))), [&](Handle other) { return shown(other); });
    };
    Instance trial(storage.typePtr());
    forSlots(0, into.present = present, [&](std::uint32_t place) {
      field.write(trial.data(), read(place));
      into.words[place] = digestAt(*field.type, static_cast<const std::byte*>(trial.data()) + field.offset);
    });
    into.close(page, isWord(*field.type) ? OpenColumn::ValueAt() : std::cref(read));
  }

  void addField(const Storage& storage, const Field& field, std::uint32_t page, Mask present, OpenColumn& into) const {
    const FieldType& type = *field.type;
    if (visible_ != nullptr && type.contains(FieldType::Kind::entity))
      return addShownHandles(storage, field, page, present, into);
    const std::byte* members = storage.pages[page].data + field.offset;
    const std::size_t stride = storage.stride;
    const auto read = [&](std::uint32_t place) { return field.read(storage.address(slotAt(page, place))); };
    const OpenColumn::ValueAt valueAt = isWord(type) ? OpenColumn::ValueAt() : std::cref(read);
    if (areAllEqual(members, type.size, stride, present))
      return into.addAlike(page, present, digestAt(type, members + firstPlace(present) * stride), valueAt);
    const bool isDouble = type.kind == FieldType::Kind::float64 && !type.shared;
    forSlots(0, into.present = present, [&](std::uint32_t place) {
      const std::byte* member = members + place * stride;
      into.words[place] = isDouble ? digestOf(bitsAt<double>(member)) : digestAt(type, member);
    });
    into.close(page, valueAt);
  }

  [[nodiscard]] std::uint32_t indexOf(const Storage& storage) const { return indexes_[storage.number()]; }

  RONDEL_INLINE OpenColumn& column(const FactKey& key) {
    if (key.kind < Kind::component) return *ofEntities_[static_cast<std::size_t>(key.kind)];
    const std::uint64_t numbers =
        std::uint64_t{key.component} << 32U | key.field << 8U | static_cast<unsigned>(key.kind);
    const std::uint64_t digest = mixed(mixed(numbers) ^ Name(key.name).hash()) | 1U;
    if (OpenColumn* known = ofComponents_.find(digest)) return *known;
    OpenColumn& added = addColumn(key);
    ofComponents_.set(digest, &added);
    return added;
  }
  RONDEL_NOINLINE OpenColumn& addColumn(const FactKey& key) {
    const auto earlier = earlier_->columns.find(key);
    return columns_.try_emplace(key, earlier != earlier_->columns.end() ? &earlier->second : nullptr).first->second;
  }
  RONDEL_INLINE OpenColumn& set(const FactKey& key, std::uint32_t slot, std::uint64_t word) {
    OpenColumn& own = column(key);
    if (own.present == 0) begun_.push_back(&own);
    own.present |= bitOf(slot);
    own.words[placeOf(slot)] = word;
    return own;
  }
  void setName(const FactKey& key, std::uint32_t slot, Symbol name) {
    OpenColumn& own = set(key, slot, Name(name).hash());
    own.names.resize(pageSize);
    own.names[placeOf(slot)] = name;
  }

  const WorldData* world_;
  const Agreement* agreement_;
  const std::vector<Mask>* visible_;
  const WireState* earlier_;
  /// By the number of a storage.
  std::vector<std::uint32_t> indexes_;
  std::map<const Every*, std::array<Symbol, 3>> periodNotes_;
  Columns columns_;
  /// The column of its holders, and then those of its fields.
  std::map<const Storage*, std::vector<OpenColumn*>> ofStorage_;
  /// Quick ways into `columns_`: by the kind, and by a digest of the key.
  std::array<OpenColumn*, static_cast<std::size_t>(Kind::component)> ofEntities_{};
  KeyTable<OpenColumn*> ofComponents_;
  /// Those that have facts on this page, and are not closed yet.
  std::vector<OpenColumn*> begun_;
};

}  // namespace

bool FactKey::holdsValues(const Agreement& agreement) const {
  if (!isOfField()) return kind == Kind::kind || kind == Kind::role || kind == Kind::originPrefab;
  return !isWord(*agreement.components[component]->fields[field].type);
}

WireState captureState(const World& world, const Agreement& agreement, const std::vector<Mask>* visible,
                       const WireState& earlier) {
  WorldData& data = dataOf(world);
  WireState state{.time = data.clock.now()};
  if (visible == nullptr) state.randomState = data.random.state();
  Capturer capturer(data, agreement, visible, earlier);
  for (std::uint32_t page = 0; page < data.pageCount(); ++page) {
    const Mask places = visible != nullptr ? (*visible)[page] : fullPage;
    if (places == 0) continue;
    state.pageCount = page + 1;
    capturer.slots(page, places);
    walkState(data, page, places, capturer);
    capturer.closePage(page);
  }
  capturer.moveInto(state);
  return state;
}

}  // namespace rondel::detail
