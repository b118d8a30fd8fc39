// Keeps a source for each modifier and each entity within its reach.

#include <algorithm>
#include <cmath>

#include "format.hpp"
#include "stats/stats.hpp"
#include "store/invariant.hpp"

namespace rondel::detail {

class Stats::Lister final : public ListedModifiers {
 public:
  Lister(Stats& stats, const Storage& storage, std::uint32_t subject, Reach of)
      : stats_(&stats), storage_(&storage), subject_(subject), of_(of) {}

  void add(Name stat, UsualTerm term, double amount, Symbol key) override {
    try {
      const FieldInfo* field = stats_->statNamed(stat);
      if (subject_ != Family::none) stats_->listed_.push_back({field, subject_, of_, {term, amount}, key});
    } catch (const Error& error) {
      stats_->failures_.emplace_back(
          storage_, std::make_exception_ptr(Error(formatted("in a {}: {}", storage_->name.view(), error.what()))));
    }
  }

 private:
  Stats* stats_;
  const Storage* storage_;
  std::uint32_t subject_;
  Reach of_;
};

const FieldInfo* Stats::statNamed(Name stat) {
  if (const FieldInfo* known = statsByName_.find(stat.hash())) return known;
  const auto [component, field] = findStat(*registry_, stat.view());
  const FieldInfo& found = fieldAt(world_->store->storage(component->name), field->offset);
  statsByName_.set(stat.hash(), &found);
  return &found;
}

/// Null if no entity can have it.
const FieldInfo* Stats::statOf(const ModifierInfo& modifier) {
  if (const FieldInfo* known = statsByModifier_.find(keyOf(&modifier))) return known;
  if (modifier.statOwner != nullptr && !registry_->findComponent(modifier.statOwner()->name)) return nullptr;
  try {
    statsByModifier_.set(keyOf(&modifier), statNamed(detail::statOf(modifier)));
  } catch (const Error&) {
    fail(&modifier);
  }
  return statsByModifier_.find(keyOf(&modifier));
}

StatSource& Stats::addSource(std::uint32_t holder, const Storage& storage, std::uint32_t order, std::uint32_t subject,
                             const FieldInfo& stat) {
  StatSource& source = sources_.take();
  source.stat = &statWatch(subject, stat);
  source.holder = holder;
  source.storage = &storage;
  source.order = order;
  source.contribution.terms.clear();
  source.contribution.key = {};

  const auto comesAfter = [&](const StatSource& other) {
    if (other.holder != holder) return dispatcher_->slots.birthOf(other.holder) > dispatcher_->slots.birthOf(holder);
    return other.storage != &storage ? other.storage->name > storage.name : other.order > order;
  };
  source.next = nullptr;
  for (source.previous = source.stat->lastSource; source.previous != nullptr && comesAfter(*source.previous);)
    source.next = std::exchange(source.previous, source.previous->previous);
  (source.previous != nullptr ? source.previous->next : source.stat->firstSource) = &source;
  (source.next != nullptr ? source.next->previous : source.stat->lastSource) = &source;

  if (source.next != nullptr) source.stat->mustRefold = true;
  if (source.stat->firstUnfolded == nullptr) source.stat->firstUnfolded = &source;

  source.previousHeld = nullptr;
  source.nextHeld = std::exchange(enter(holder).held, &source);
  if (source.nextHeld != nullptr) source.nextHeld->previousHeld = &source;
  markDirty(*source.stat);
  return source;
}

void Stats::addDeclared(std::uint32_t holder, const Storage& storage, const ModifierInfo& info, std::uint32_t subject) {
  const FieldInfo* stat = statOf(info);
  if (stat == nullptr) return;
  const auto order = static_cast<std::uint32_t>(&info - storage.type().modifiers.data());
  StatSource& source = addSource(holder, storage, order, subject, *stat);
  source.info = &info;
  source.of = info.of;
  source.dirty = true;
}

void Stats::drop(StatSource& source) {
  Watch& stat = *source.stat;
  (source.previous != nullptr ? source.previous->next : stat.firstSource) = source.next;
  (source.next != nullptr ? source.next->previous : stat.lastSource) = source.previous;
  (source.previousHeld != nullptr ? source.previousHeld->nextHeld : entries_[source.holder].held) = source.nextHeld;
  if (source.nextHeld != nullptr) source.nextHeld->previousHeld = source.previousHeld;
  stat.mustRefold = true;
  dropReadings(source);
  forgive(&source);
  markDirty(stat);
  mayRelease(stat);
  sources_.giveBack(source);
}

template <class Which>
void Stats::dropHeld(std::uint32_t holder, Which which) {
  const Entry* entry = entries_.find(holder);
  for (StatSource* next = entry != nullptr ? entry->held : nullptr; next != nullptr;) {
    if (StatSource& source = *std::exchange(next, next->nextHeld); which(source)) drop(source);
  }
}

template <class Which>
void Stats::dropSources(Watch& stat, Which which) {
  for (StatSource* next = stat.firstSource; next != nullptr;) {
    if (StatSource& source = *std::exchange(next, next->next); which(source)) drop(source);
  }
}

/// Makes its sources what its fields say, if they are not.
void Stats::relist(std::uint32_t holder, const Storage& storage) {
  pointedTo_.add(holder);
  listed_.clear();
  for (const auto& [of, subject] :
       {std::pair(Reach::self, holder), std::pair(Reach::parent, family_->of(holder).parent)}) {
    Lister lister(*this, storage, subject, of);
    storage.type().listModifiers(storage.address(holder), of, lister);
  }
  const auto isOwn = [&](const StatSource& source) { return source.storage == &storage && source.info == nullptr; };
  std::size_t own = 0;
  std::size_t alike = 0;
  for (const StatSource* source = enter(holder).held; source != nullptr; source = source->nextHeld) {
    if (!isOwn(*source)) continue;
    ++own;
    if (source->order >= listed_.size()) continue;
    const Listed& wanted = listed_[source->order];
    alike += source->stat->field == wanted.stat && source->stat->slot == wanted.subject &&
                     source->contribution.terms.front() == wanted.term &&
                     source->contribution.key.as<Symbol>() == wanted.key
                 ? 1U
                 : 0U;
  }
  if (own == alike && own == listed_.size() && !enter(holder).mustRelist) return;
  willWrite(*world_, holder);
  enter(holder).mustRelist = false;
  dropHeld(holder, isOwn);
  for (std::uint32_t order = 0; order < listed_.size(); ++order) {
    const Listed& wanted = listed_[order];
    StatSource& source = addSource(holder, storage, order, wanted.subject, *wanted.stat);
    source.info = nullptr;
    source.of = wanted.of;
    source.dirty = false;
    source.contribution.terms.push_back(wanted.term);
    if (!wanted.key.empty()) source.contribution.key = wanted.key;
  }
}

void Stats::addSubject(std::uint32_t slot, Storage& storage, bool isNew) {
  if (!world_->watches) return;
  for (Watch* watch = firstWatch(slot); watch != nullptr; watch = watch->next) {
    if (watch->kind == Watch::Kind::whole) storage.sensitive.add(slot);
    if (watch->kind != Watch::Kind::field || watch->storage != &storage) continue;
    bind(*watch, storage.address(slot));
    markReaders(*watch);
    if (watch->isStat) markDirty(*watch);
  }
  structureChanged(slot);
  if (!isNew) return;
  populationChanged(storage);
  for (const Everywhere& modifier : everywhere_) {
    if (modifier.stat->storage == &storage) addDeclared(modifier.holder, *modifier.storage, *modifier.info, slot);
  }
}

void Stats::addHolder(std::uint32_t slot, const Storage& storage, bool isNew) {
  if (storage.type().listModifiers != nullptr) relist(slot, storage);
  if (!isNew) return;
  for (const ModifierInfo& info : storage.type().modifiers) {
    const auto add = [&](std::uint32_t subject) { addDeclared(slot, storage, info, subject); };
    family_->forReach(slot, info.of, add);
    const FieldInfo* stat = statOf(info);
    if (info.of != Reach::any || stat == nullptr) continue;
    enter(slot);
    everywhere_.push_back({slot, &storage, &info, stat});
    stat->storage->forEach(add);
    dispatcher_->otherConcerns = Concern::both;  // Any entity that gains the stat must be seen.
    dispatcher_->refreshConcerns();
  }
}

void Stats::markFresh(std::uint32_t slot, const Storage* storage) {
  anythingChanged();
  for (Watch* watch = firstWatch(slot); watch != nullptr; watch = watch->next) {
    if (watch->dirty && (storage == nullptr || watch->storage == storage)) watch->fresh = true;
  }
}

void Stats::remove(std::uint32_t slot, Storage& storage) {
  if (!world_->watches) return;
  populationChanged(storage);
  if (!world_->watched.has(slot)) return;
  if (storage.modifies()) {
    dropHeld(slot, [&](const StatSource& source) { return source.storage == &storage; });
    if (std::ranges::count(storage.type().modifiers, Reach::any, &ModifierInfo::of) != 0)
      std::erase_if(everywhere_, [&](const Everywhere& one) { return one.holder == slot && one.storage == &storage; });
    storage.exposed.remove(slot);
  }
  storage.sensitive.remove(slot);
  for (Watch* watch = firstWatch(slot); watch != nullptr; watch = watch->next) {
    if (watch->kind != Watch::Kind::field || watch->storage != &storage) continue;
    dropSources(*watch, [](const StatSource& source) { return source.of == Reach::any; });
    bind(*watch, nullptr);
    markReaders(*watch);
  }
  structureChanged(slot);
}

void Stats::join(std::uint32_t child, std::uint32_t parent, bool joins) {
  for (const Storage* storage : modifying_) {
    if (storage->has(child) && storage->type().listModifiers != nullptr && joins) relist(child, *storage);
    for (const ModifierInfo& info : storage->type().modifiers) {
      if (joins && info.of == Reach::parent && storage->has(child)) addDeclared(child, *storage, info, parent);
      if (joins && info.of == Reach::children && storage->has(parent)) addDeclared(parent, *storage, info, child);
    }
  }
  if (!world_->watches) return;
  if (!joins) {
    dropHeld(child, [](const StatSource& source) { return source.of == Reach::parent; });
    for (Watch* watch = firstWatch(child); watch != nullptr; watch = watch->next)
      dropSources(*watch, [](const StatSource& source) { return source.of == Reach::children; });
  }
  structureChanged(child);
  structureChanged(parent);
}

void Stats::forget(std::uint32_t slot) {
  anythingChanged();
  if (!world_->watched.has(slot)) return;
  structureChanged(slot);
  // Each stays until its readers have been worked out again.
  for (Watch* watch = firstWatch(slot); watch != nullptr; watch = watch->next) {
    watch->isListed = false;
    setPolled(*watch, false);
    mayRelease(*watch);
  }
  leave(slot);
}

void Stats::learn() {
  modifying_.clear();
  listing_.clear();
  for (const Storage& storage : world_->store->storages()) {
    if (storage.modifies()) modifying_.push_back(&storage);
    if (storage.type().listModifiers != nullptr) listing_.push_back(&storage);
  }
  bool rulesChanged = false;
  for (std::vector<FieldInfo>& fields : fields_) {
    for (FieldInfo& field : fields) {
      const RuleWord* word = findRuleWord(*registry_, RuleWord::Kind::stat, field.name);
      if (word == nullptr || word->compiled == field.rule) continue;
      field.rule = std::static_pointer_cast<const StatRule>(word->compiled);
      rulesChanged = true;
    }
  }
  if (!rulesChanged) return;
  entries_.forEach([&](std::uint32_t /*slot*/, const Entry& entry) {
    for (StatSource* source = entry.held; source != nullptr; source = source->nextHeld) {
      source->dirty = source->info != nullptr;
      source->stat->mustRefold = true;
      markDirty(*source->stat);
    }
  });
}

void Stats::clear() {
  if (!world_->watches && fields_.empty()) return;
  entries_.forEach([&](std::uint32_t slot, const Entry& /*entry*/) {
    dropHeld(slot, [](const StatSource& /*any*/) { return true; });
  });
  entries_.forEach([&](std::uint32_t slot, const Entry& /*entry*/) { forget(slot); });
  for (Watch* watch : queue_) watch->dirty = false;
  queue_.clear();
  changed_.clear();
  failures_.clear();
  releaseUnused();
  everywhere_.clear();
  for (Storage& storage : world_->store->storages()) storage.sensitive.clear();
}

void Stats::forgetTypes() {
  fields_.clear();
  statsByName_ = statsByModifier_ = {};
}

void Stats::trim() {
  entries_.trim();
  watches_.trim();
  sources_.trim();
}

void Stats::rebuild() {
  std::vector<std::pair<std::uint32_t, const Storage*>> holders;
  for (const Storage* storage : modifying_)
    storage->forEach([&](std::uint32_t slot) { holders.emplace_back(slot, storage); });
  // Oldest first, so that each source goes to the end of its list.
  std::ranges::stable_sort(holders, {}, [&](const auto& holder) { return dispatcher_->slots.birthOf(holder.first); });
  for (const auto& [slot, storage] : holders) addHolder(slot, *storage, true);
  // A Bonus may name a stat that a reload has taken away, until that has reached its entity too.
  failures_.clear();
}

void Stats::copyBases(std::uint32_t slot, std::vector<StatBase>& bases) const {
  const auto first = std::ssize(bases);
  for (const Watch* watch = firstWatch(slot); watch != nullptr; watch = watch->next) {
    if (!watch->isStat || watch->component == nullptr) continue;
    const double base = baseOf(*watch);
    if (std::bit_cast<std::uint64_t>(base) != std::bit_cast<std::uint64_t>(watch->field->number(watch->component)))
      bases.push_back({slot, watch->storage->name, watch->field->field->name, base});
  }
  std::sort(bases.begin() + first, bases.end(), [](const StatBase& a, const StatBase& b) {
    return std::pair(a.component, a.field) < std::pair(b.component, b.field);
  });
}

void Stats::copyBases(std::vector<StatBase>& bases) const {
  bases.clear();
  entries_.forEach([&](std::uint32_t slot, const Entry& /*entry*/) { copyBases(slot, bases); });
}

void Stats::setBases(std::span<const StatBase> bases) {
  for (const auto& [slot, component, name, base] : bases) {
    const Storage& storage = world_->store->storage(component);
    const Field* field = storage.type().findField(name);
    if (field == nullptr || !field->type->isNumber() || !storage.has(slot)) continue;
    Watch& stat = statWatch(slot, fieldAt(storage, field->offset));
    bind(stat, stat.component);
    stat.base = base;
    markDirty(stat);
    mayRelease(stat);
  }
}

void Stats::validate() const {
  std::size_t wanted = 0;
  std::size_t declared = 0;
  std::size_t all = 0;
  for (const Storage* storage : modifying_) {
    for (const ModifierInfo& info : storage->type().modifiers) {
      const FieldInfo* stat = statsByModifier_.find(keyOf(&info));
      storage->forEach([&](std::uint32_t holder) {
        const auto count = [&](std::uint32_t /*subject*/) { wanted += stat != nullptr ? 1 : 0; };
        family_->forReach(holder, info.of, count);
        if (info.of == Reach::any && stat != nullptr) stat->storage->forEach(count);
      });
    }
  }
  entries_.forEach([&](std::uint32_t slot, const Entry& entry) {
    const SlotWord needed = aliveBit | Concern::both;
    requireInvariant((world_->slotWords[slot] & needed) == needed && world_->watched.has(slot),
                     "a watched entity lives, and has its concerns");
    for (const StatSource* source = entry.held; source != nullptr; source = source->nextHeld) {
      ++all;
      declared += source->info != nullptr ? 1 : 0;
      requireInvariant(source->storage->has(slot) && source->stat->isListed, "a source has its component and its stat");
    }
    for (const Watch* watch = entry.watches; watch != nullptr; watch = watch->next) {
      requireInvariant(watch->kind != Watch::Kind::field ||
                           watch->component == (watch->storage->has(slot) ? watch->storage->address(slot) : nullptr),
                       "a watch points to its component");
      for (const auto& [reader, index] : watch->readers)
        requireInvariant(reader->readings[index].watch == watch, "a reader knows what it reads");
    }
  });
  requireInvariant(declared == wanted && all == sources_.taken(),
                   "each modifier has a source for each entity in its reach");
}

}  // namespace rondel::detail
