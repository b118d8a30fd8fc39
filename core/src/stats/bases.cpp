// Assignments, which go to a stat's base, and what the game may ask about a stat.

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>

#include "stats/stats.hpp"

namespace rondel::detail {

bool Stats::isWatched(std::uint32_t slot, const Storage& storage, std::size_t offset) {
  if (!storage.modifies() && !storage.watched.has(slot) && taken.empty()) return isInGrid(storage);
  const std::uint32_t field = catalog.fieldAt(storage, offset).id;
  if (!taken.empty() && taken.contains({world_->handleAt(slot), field})) return true;
  bool isRead = storage.number() < ownReads_.size() && (ownReads_[storage.number()] & bitOf(field)) != 0;
  forWatches(slot, [&](Id id) {
    const Watch& watch = watches_[id];
    isRead = isRead || (watch.kind == Watch::Kind::component ? watch.storage() == storage.number()
                                                             : watch.keepsDigest() && watch.what == field);
  });
  return isRead || storage.type().listModifiers != nullptr || isInGrid(storage);
}

/// A write that has not been seen yet moves the base by the difference. For a pool, that is the difference which gives
/// what was written.
double Stats::baseOf(Id stat, const FieldInfo& field, const std::byte* component) {
  const Watch& watch = watches_[stat];
  if (isOpen(stat) || field.digest(component) == watch.seen) return watch.base;
  const double old = field.numberOf(watch.seen);
  const double now = field.number(component);
  if (field.limit == nullptr)
    return old == watch.base || field.digest(component) == FieldInfo::absent ? now : watch.base + (now - old);
  const Totals totals = terms_.totalsOf(stat, watch.terms);
  if (totals.terms == 0) return now;
  const double scale = (1 + totals.values[increaseTerm]) * totals.values[multiplyTerm];
  const double shifted =
      watch.base + (now - old) / (!field.rule->formula && totals.counts[setTerm] == 0 && scale > 0 ? scale : 1);
  // One that has been emptied, as health by a killing hit, must not fill again from what a modifier hid.
  return now <= field.field->min ? std::min(shifted, now) : shifted;
}

std::optional<double> Stats::baseOf(std::uint32_t slot, const FieldInfo& field) {
  const Id stat = find(slot, field);
  if (stat == 0 || !watches_[stat].isStat || !field.storage->has(slot)) return std::nullopt;
  return baseOf(stat, field, field.storage->address(slot));
}

void Stats::copyBases(std::uint32_t slot, std::vector<StatBase>& bases) {
  forWatches(slot, [&](Id id) {
    const Watch& watch = watches_[id];
    if (!watch.isStat || !fieldOf(id).storage->has(slot)) return;
    const FieldInfo& field = fieldOf(id);
    const std::byte* component = field.storage->address(slot);
    const std::uint64_t now = field.digest(component);
    StatBase own{slot, field.storage->name, field.path, now == watch.seen ? watch.base : baseOf(id, field, component)};
    if (now == watch.seen ? watch.lacksBase : now == FieldInfo::absent) own.base.reset();
    if (watch.isSpent) own.unspent = watch.result;
    if (own.unspent || (own.base ? digestOf(*own.base) : FieldInfo::absent) != now) bases.push_back(own);
  });
}

void Stats::setBases(std::span<const StatBase> bases) {
  for (const auto& [slot, component, path, base, unspent] : bases) {
    const Storage& storage = store_->storage(component);
    const FieldInfo* field = nullptr;
    FirstException().attempt([&] { field = &catalog.statNamed(storage, renamedPath(storage.type(), path.view())); });
    if (field == nullptr || !storage.has(slot)) continue;
    const Id stat = statWatch(slot, *field);
    bind(stat, *field);
    Watch& watch = watches_.edit(stat);
    watch.base = base.value_or(field->field->missing);
    watch.lacksBase = !base && !field->key.empty();
    watch.isSpent = unspent.has_value();
    watch.result = unspent.value_or(0);
    markDirty(stat);
    unused_.push_back(stat);
  }
}

void Stats::stripModifiers(std::uint32_t slot, const Storage& storage, void* copy) {
  std::vector<StatBase> bases;
  copyBases(slot, bases);
  for (const StatBase& one : bases) {
    if (one.component == storage.name)
      catalog.statNamed(storage, Name(one.field)).setNumber(static_cast<std::byte*>(copy), one.base);
  }
}

/// A term keeps only a digest of its key, so this asks its modifier again.
Value Stats::keyOf(Id stat, const FieldInfo& field, const Term& term) {
  const ModifierEntry& modifier = catalog.modifier(term.modifier);
  if (modifier.info == nullptr)
    return modifier.storage->type().field("key").read(modifier.storage->address(term.holder));
  Contribution given;
  FirstException().attempt([&] {
    evaluate({.holder = term.holder, .subject = watches_[stat].slot, .modifier = term.modifier}, field, given);
  });
  return given.key;
}

Entity::Sheet Stats::explain(std::uint32_t slot, const FieldInfo& field) {
  Entity::Sheet sheet{.value = field.number(field.storage->address(slot))};
  sheet.base = baseOf(slot, field).value_or(sheet.value);
  const Id stat = find(slot, field);
  for (std::uint32_t index = 0; stat != 0 && index < watches_[stat].terms.size; ++index) {
    const Term term = terms_[watches_[stat].terms][index];
    if (term.term == Term::none) continue;
    sheet.modifiers.push_back({world_->handleAt(term.holder), catalog.modifier(term.modifier).storage->name,
                               field.rule->terms[term.term], term.amount,
                               term.key != 0 ? keyOf(stat, field, term) : Value(), term.counts});
  }
  return sheet;
}

bool Stats::assign(std::uint32_t slot, const FieldInfo& field, double base) {
  const auto isStat = [&](const FieldInfo* one) { return find(slot, *one) != 0 && watches_[find(slot, *one)].isStat; };
  const auto needsCarrying = [&](const FieldInfo* pool) {
    return isStat(pool) || (!taken.empty() && taken.contains({world_->handleAt(slot), pool->id}));
  };
  // A pool has what it is assigned, and gets nothing back on top of that.
  if (!taken.empty()) taken.erase({world_->handleAt(slot), field.id});
  if (!isStat(&field) && std::ranges::none_of(field.limited, needsCarrying) &&
      field.rule->carry == Registry::StatOptions::Carry::clamp)
    return false;
  const Id stat = statWatch(slot, field);
  compare(stat);
  const auto setBase = [&](double number) {
    watches_.edit(stat).base = number;
    markDirty(stat).wasAssigned = true;
  };
  const auto undo = [&, before = watches_[stat].base] { setBase(before); };
  setBase(base);
  unused_.push_back(stat);
  settle(std::cref(undo));
  return true;
}

/// Puts the entries of a map that are stats back to their bases.
void Stats::liftEntries(std::uint32_t slot, const FieldInfo& map) {
  forWatches(slot, [&](Id id) {
    if (!watches_[id].isStat || watches_[id].what != map.id) return;
    compare(id);
    markDirty(id);
    noteMove(id);
    const Watch& watch = watches_[id];
    fieldOf(id).setNumber(componentOf(watch), watch.lacksBase ? std::nullopt : std::optional(watch.base));
  });
}

void Stats::takeEntryBases(std::uint32_t slot, const FieldInfo& map) {
  forWatches(slot, [&](Id id) {
    if (!watches_[id].isStat || watches_[id].what != map.id) return;
    Watch& watch = watches_.edit(id);
    watch.seen = fieldOf(id).digest(componentOf(watch));
    watch.lacksBase = watch.seen == FieldInfo::absent;
    markDirty(id).wasAssigned |= std::exchange(watch.base, fieldOf(id).numberOf(watch.seen)) != watch.base;
  });
}

void Stats::write(Handle entity, const FieldInfo& field, bool isWatched, const std::function<void()>& write) {
  const std::uint32_t slot = entity.slot;
  const Field& own = *field.field;
  void* component = field.storage->address(slot);
  const bool isMap = isWatched && own.type->kind == FieldType::Kind::map;
  const bool hasHook = own.onChanged != nullptr || own.isPeriod;
  if (own.isVital) lookAtVitals(slot);
  if (isMap) liftEntries(slot, field);
  const Value before = isWatched || hasHook ? own.read(component) : Value();
  FirstException exception;
  exception.attempt(write);
  const Value after = hasHook ? own.read(component) : Value();
  const auto see = [&] {
    if (isMap) takeEntryBases(slot, field);
    if (isWatched) ownFieldChanged(slot, field);
    look(slot);
  };
  bool stands = true;
  const auto undo = [&] {
    stands = false;
    own.write(component, before);
    see();
  };
  std::optional<DeferScope> scope;
  if (hasHook) scope.emplace(*world_, entity);
  see();
  exception.attempt([&] { settle(isWatched ? Undo(std::cref(undo)) : Undo()); });
  if (stands && hasHook) exception.attempt([&] { runChangeHook(*world_, entity, *field.storage, own, before, after); });
  exception.rethrow();
  if (scope) scope->leave();
}

bool isWatched(const WorldView& world, std::uint32_t slot, const StorageView& storage, std::size_t offset) {
  return (world.keepsGrid || world.watched->has(slot)) && world.stats->isWatched(slot, wholeStorage(storage), offset);
}

std::optional<double> baseAt(WorldView& world, Handle entity, const StorageView& storage, std::size_t offset,
                             Symbol key) {
  if (!world.alive(entity) || (!world.watched->has(entity.slot) && !world.tracksReads)) return std::nullopt;
  const FieldInfo& whole = world.stats->catalog.fieldAt(storage, offset);
  if (!key.empty() && whole.field->type->kind != FieldType::Kind::map) return std::nullopt;  // It lies within a struct.
  const FieldInfo& field = world.stats->catalog.field(whole.id, key);
  if (world.tracksReads) world.stats->read(entity.slot, Watch::Kind::base, field.id, key);
  return world.stats->baseOf(entity.slot, field);
}

bool assignToBase(WorldView& world, Handle entity, const StorageView& storage, std::size_t offset, double number) {
  const FieldInfo& field = world.stats->catalog.fieldAt(storage, offset);
  return field.isNumber && world.stats->assign(entity.slot, field, number);
}

void writeField(WorldView& world, Handle entity, const StorageView& storage, std::size_t offset,
                const std::function<void()>& write) {
  const bool statsSeeIt = isWatched(world, entity.slot, storage, offset);
  if (!statsSeeIt && !wholeStorage(storage).type().hasChangeHooks) return write();
  world.stats->write(entity, world.stats->catalog.fieldAt(storage, offset), statsSeeIt, write);
}

}  // namespace rondel::detail
