// Keeps a pair of terms for each modifier and each entity within its scope.

#include <algorithm>

#include "format.hpp"
#include "stats/stats.hpp"

namespace rondel::detail {
namespace {

bool isCounted(const ModifierEntry& modifier) {
  return modifier.info != nullptr && (modifier.info->of == Scope::any || modifier.info->of == Scope::siblings);
}

}  // namespace

/// Adds the terms that a component's fields list.
class Stats::Lister final : public ListedModifiers {
 public:
  Lister(Stats& stats, std::uint32_t holder, std::uint32_t modifier, std::uint32_t subject)
      : stats_(&stats), holder_(holder), modifier_(modifier), subject_(subject) {}

  RONDEL_FLATTEN void add(Name stat, UsualTerm term, double amount, Symbol key) override {
    try {
      const FieldInfo& field = stats_->catalog.statNamed(stat);
      if (subject_ == Family::none) return;
      const Id id = stats_->statWatch(subject_, field);
      Terms& terms = stats_->terms_;
      const List list = stats_->watches_[id].terms;
      const std::uint32_t index = terms.endOf(list, terms.find(list, holder_, modifier_), holder_, modifier_);
      stats_->watches_.edit(id).terms = terms.insert(
          id, list, index, {amount, key.empty() ? 0 : Name(key).hash(), holder_, modifier_ & 0x3f'ffffU, term});
      if (!stats_->foldInPlace(id, field)) stats_->markDirty(id);
    } catch (const Error& error) {
      const Symbol component = stats_->catalog.modifier(modifier_).storage->name;
      stats_->failures_.push_back(
          {.error = std::make_exception_ptr(Error(formatted("in a {}: {}", component.view(), error.what())))});
    }
  }

 private:
  Stats* stats_;
  std::uint32_t holder_;
  std::uint32_t modifier_;
  std::uint32_t subject_;
};

const FieldInfo* Stats::statOf(std::uint32_t modifier) {
  try {
    return catalog.statOf(modifier);
  } catch (const Error&) {
    fail(0);
    return nullptr;
  }
}

/// Calls `visit(subject)` for each entity within the scope of a modifier whose stat is known.
template <class Visit>
void Stats::forSubjects(std::uint32_t holder, std::uint32_t modifier, Visit visit) {
  const ModifierEntry& entry = catalog.modifier(modifier);
  if (entry.info->of == Scope::any) return entry.stat->storage->forEach(visit);
  family_->forScope(holder, entry.info->of, visit);
}

void Stats::markStale(Id stat, std::uint32_t index) {
  terms_.setStale(watches_[stat].terms, index);
  Task& task = markDirty(stat);
  task.firstStale = std::min(task.firstStale, index);
}

RONDEL_FLATTEN void Stats::addPair(std::uint32_t holder, std::uint32_t modifier, std::uint32_t subject) {
  const ModifierEntry& entry = catalog.modifier(modifier);
  if (isCounted(entry)) {
    if (counts_.empty()) counts_.push({});
    if (counts_[0].widePairs == mostWidePairs) {
      if (failures_.empty())
        failures_.push_back(
            {.error = std::make_exception_ptr(Error(
                 formatted(R"({}'s modifier of {} is past the limit of {} pairs of a holder and a subject for "any" )"
                           R"(and "siblings": give it to fewer entities, or to a parent with "of": "children")",
                           entry.storage->name.view(), entry.stat->name.view(), mostWidePairs)))});
      return;
    }
    ++counts_.edit(0).widePairs;
  }
  const Id stat = statWatch(subject, *entry.stat);
  const List list = watches_[stat].terms;
  const std::uint32_t index = terms_.find(list, holder, modifier);
  watches_.edit(stat).terms = terms_.insert(stat, list, index, {.holder = holder, .modifier = modifier & 0x3f'ffffU});
  markStale(stat, index);
}

RONDEL_NOINLINE RONDEL_FLATTEN void Stats::erasePair(Id stat, std::uint32_t index) {
  List list = watches_[stat].terms;
  const Term first = terms_[list][index];
  for (std::uint32_t end = terms_.endOf(list, index, first.holder, first.modifier); end > index;)
    list = terms_.erase(stat, list, --end);
  watches_.edit(stat).terms = list;
  if (isCounted(catalog.modifier(first.modifier))) --counts_.edit(0).widePairs;
  clearFailure(stat, std::pair<std::uint32_t, std::uint32_t>(first.holder, first.modifier));
  if (list.size == 0) unused_.push_back(stat);
  if (foldInPlace(stat, fieldOf(stat))) return;
  Task& task = markDirty(stat);
  if (task.firstStale != Task::nothingStale) task.firstStale = std::min(task.firstStale, index);
}

RONDEL_INLINE void Stats::dropPair(Id stat, std::uint32_t holder, std::uint32_t modifier) {
  const std::optional<std::uint32_t> index =
      terms_.findPair(stat != 0 ? watches_[stat].terms : List(), holder, modifier);
  if (index) erasePair(stat, *index);
}

void Stats::list(std::uint32_t holder, const Storage& storage, Scope scope, std::uint32_t subject, bool adds) {
  const std::uint32_t modifier = catalog.firstModifier(storage);
  if (adds) {
    Lister lister(*this, holder, modifier, subject);
    storage.type().listModifiers(storage.address(holder), scope, lister);
  } else if (subject != Family::none) {
    forWatches(subject, [&](Id id) { dropPair(id, holder, modifier); });
  }
}

void Stats::listAll(std::uint32_t holder, const Storage& storage, bool adds) {
  list(holder, storage, Scope::self, holder, adds);
  list(holder, storage, Scope::parent, family_->of(holder).parent, adds);
}

RONDEL_FLATTEN void Stats::markHolder(std::uint32_t holder, std::uint32_t modifier) {
  const FieldInfo* field = statOf(modifier);
  if (field == nullptr) return;
  forSubjects(holder, modifier, [&](std::uint32_t subject) {
    const Id stat = find(subject, *field);
    if (const auto index = terms_.findPair(stat != 0 ? watches_[stat].terms : List(), holder, modifier))
      markStale(stat, *index);
  });
}

RONDEL_NOINLINE void Stats::markPairs(Id stat, const std::function<bool(std::uint32_t)>& isMeant) {
  const List list = watches_[stat].terms;
  for (std::uint32_t index = 0; index < list.size;) {
    const Term term = terms_[list][index];
    if (catalog.modifier(term.modifier).info != nullptr && isMeant(term.modifier)) markStale(stat, index);
    index = terms_.endOf(list, index, term.holder, term.modifier);
  }
}

RONDEL_NOINLINE void Stats::ownFieldChanged(std::uint32_t holder, const FieldInfo& field) {
  const Storage& storage = *field.storage;
  if (!storage.modifies() || !storage.has(holder)) return;
  if (storage.type().listModifiers != nullptr) return addHolder(holder, storage, false);
  if (storage.number() >= ownReads_.size() || (ownReads_[storage.number()] & bitOf(field.id)) == 0) return;
  std::uint32_t modifier = catalog.firstModifier(storage);
  for (const ModifierInfo& info : storage.type().modifiers) {
    if (info.of == Scope::self || info.of == Scope::parent) markHolder(holder, modifier);
    ++modifier;
  }
}

void Stats::addSubject(std::uint32_t slot, Storage& storage, bool isNew) {
  for (std::uint32_t index = 0; !taken.empty() && index < storage.type().fields.size(); ++index)
    taken.erase({world_->handleAt(slot), storage.number() << 16U | index});
  forWatches(slot, [&](Id id) {
    if (!watches_[id].keepsDigest() || watches_[id].storage() != storage.number()) return;
    if (watches_[id].isStat) {
      bind(id, fieldOf(id));
      markDirty(id);
      markPairs(id, [&](std::uint32_t /*modifier*/) { return isNew; });
    } else {
      watches_.edit(id).seen = digestNow(id, storage.address(slot));
    }
    if ((storage.mayBeHeld(pageOf(slot)) & bitOf(slot)) != 0) expose(slot);
    changed_.push_back(id);
  });
  structureChanged(slot);
  if (isInGrid(storage)) grid_.update(slot, true, changed_);
  if (records_[slot].isReadLoosely) moved_.emplace_back(slot, nullptr);
  if (!isNew) return;
  populationChanged(&storage);
  for (const auto& [holder, modifier] : everywhere_) {
    if (catalog.modifier(modifier).stat->storage == &storage) addPair(holder, modifier, slot);
  }
}

void Stats::addHolder(std::uint32_t slot, const Storage& storage, bool isNew) {
  world_->watches = true;
  watched_.add(slot);
  std::uint32_t modifier = catalog.firstModifier(storage);
  if (storage.type().listModifiers != nullptr) {
    if (!isNew) listAll(slot, storage, false);
    return listAll(slot, storage, true);
  }
  for (const ModifierInfo& info : storage.type().modifiers) {
    if (!isNew) {
      if (info.of == Scope::self || info.of == Scope::parent) markHolder(slot, modifier);
    } else if (statOf(modifier) != nullptr) {
      forSubjects(slot, modifier, [&](std::uint32_t subject) { addPair(slot, modifier, subject); });
      if (info.of == Scope::any) everywhere_.push({slot, modifier});
      if (info.of == Scope::any) dispatcher_->addConcerns(Concern::both);  // Any entity may gain the stat.
    }
    ++modifier;
  }
}

void Stats::markStart(std::uint32_t slot, const Storage* storage, Start start) {
  forWatches(slot, [&](Id id) {
    if (watches_[id].task != 0 && taskOf(id).dirty && (storage == nullptr || taskOf(id).field->storage == storage))
      taskOf(id).start = start;
  });
}

void Stats::relate(std::uint32_t holder, const Storage& storage, Scope scope, std::uint32_t subject, bool adds) {
  if (storage.type().listModifiers != nullptr && scope == Scope::parent)
    return list(holder, storage, scope, subject, adds);
  std::uint32_t modifier = catalog.firstModifier(storage);
  for (const ModifierInfo& info : storage.type().modifiers) {
    if (const FieldInfo* stat = info.of == scope ? statOf(modifier) : nullptr) {
      if (adds) addPair(holder, modifier, subject);
      if (!adds) dropPair(find(subject, *stat), holder, modifier);
      if (!adds && scope == Scope::parent) dropReader(holder, ModifierReader::Kind::holder, modifier);
    }
    ++modifier;
  }
}

void Stats::remove(std::uint32_t slot, Storage& storage) {
  populationChanged(&storage);
  if (isInGrid(storage)) grid_.update(slot, false, changed_);
  if (!watched_.has(slot)) return;
  if (storage.type().listModifiers != nullptr) listAll(slot, storage, false);
  const std::uint32_t first = catalog.firstModifier(storage);
  for (std::uint32_t modifier = first; modifier - first < storage.type().modifiers.size(); ++modifier) {
    // The stat is not looked for anew, as a modifier that has never found it has no pairs.
    const FieldInfo* stat = catalog.modifier(modifier).stat;
    if (stat == nullptr) continue;
    forSubjects(slot, modifier, [&](std::uint32_t subject) { dropPair(find(subject, *stat), slot, modifier); });
    dropReader(slot, ModifierReader::Kind::holder, modifier);
    if (catalog.modifier(modifier).info->of != Scope::any) continue;
    const auto isOwn = [&](const Holding& one) { return one.holder == slot && one.modifier == modifier; };
    const auto index = static_cast<std::uint32_t>(std::ranges::find_if(everywhere_, isOwn) - everywhere_.begin());
    if (index == everywhere_.size()) continue;
    Holding* rest = &everywhere_.edit(index, everywhere_.size() - index);
    std::copy(rest + 1, rest + (everywhere_.size() - index), rest);
    everywhere_.truncate(everywhere_.size() - 1);
  }
  forWatches(slot, [&](Id id) {
    if (!watches_[id].keepsDigest() || watches_[id].storage() != storage.number()) return;
    for (std::uint32_t index = watches_[id].terms.size; index-- > 0;) {
      const Term term = terms_[watches_[id].terms][index];
      const ModifierInfo* info = catalog.modifier(term.modifier).info;
      if (info == nullptr || info->of != Scope::any) continue;
      index = terms_.find(watches_[id].terms, term.holder, term.modifier);
      erasePair(id, index);
    }
    watches_.edit(id).isKept = false;
    changed_.push_back(id);
    unused_.push_back(id);
  });
  structureChanged(slot);
}

void Stats::forget(std::uint32_t slot) {
  populationChanged(nullptr);
  if (!watched_.remove(slot) || !records_.used.has(slot)) return;
  while (const Id reader = records_[slot].firstReader) dropReader(reader);
  // Each stays until its readers have been marked.
  forWatches(slot, [&](Id id) {
    watches_.edit(id).isListed = false;
    if (watches_[id].keepsDigest()) store_->numbered(watches_[id].storage()).watched.remove(slot);
    changed_.push_back(id);
    unused_.push_back(id);
  });
  records_.erase(slot);
  structureRead_.remove(slot);
  dispatcher_->exposed.remove(slot);
}

}  // namespace rondel::detail
