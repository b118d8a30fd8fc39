#include "apply.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/targets.hpp>

#include "effect_index.hpp"

namespace rondel {
namespace detail {
namespace {

using Clock = Effect::Clock;
using Stacking = Effect::Stacking;

double timeLeftOf(Entity entity, const Effect& effect) {
  return effect.countsTurns() ? effect.turnsLeft : entity.timeLeft().value_or(HUGE_VAL);
}

int capped(double stacks, int limit) {
  return static_cast<int>(std::min<double>(stacks, limit > 0 ? limit : std::numeric_limits<int>::max()));
}

/// How many there are of that prefab, and the one that is to make room.
std::pair<int, Entity> weakestOf(Entity target, Symbol kind) {
  int count = 0;
  Entity weakest;
  double least = 0;
  for (const Handle handle : effectsLike(target, kind, std::nullopt)) {
    const Entity child = target.world().entity(handle);
    const double left = timeLeftOf(child, *child.getComponent<const Effect>());
    std::array both{handle, weakest ? weakest.handle() : handle};
    if (left == least) sortByAge(viewOf(target.world()), both);
    if (count++ != 0 && (left > least || both.front() != handle)) continue;
    weakest = child;
    least = left;
  }
  return {count, weakest};
}

/// The effect on the target that one of this prefab would join, if any: the first among its children.
Entity joinable(Entity target, Symbol kind, const Effect& added) {
  if (added.stacking == Stacking::separate) return {};
  const std::span<const Handle> alike =
      effectsLike(target, kind, added.stacking == Stacking::bySource ? std::optional(added.source) : std::nullopt);
  if (alike.empty()) return {};
  WorldView& world = viewOf(target.world());
  return {world, std::ranges::min(
                     alike, {}, [&](Handle child) { return alike.size() > 1 ? placeAmongSiblings(world, child) : 0; })};
}

/// Adds the stacks of an effect that has `addedTime` left to the one that is there.
void join(Entity entity, const Effect& added, double addedTime) {
  // Seconds and turns neither compare nor add up, so with another clock the old time is gone.
  const bool keepsClock = entity.read(&Effect::clock) == added.clock;
  if (!keepsClock) entity.write("Effect", "clock", typeOf<Effect>()->field("clock").read(&added));
  // Asking for it as writable would have each update look for writes to all effects. The touches stand in for that.
  entity.touch();
  auto* there = const_cast<Effect*>(entity.getComponent<const Effect>());
  if (there == nullptr) return;
  const double left = keepsClock ? std::max(timeLeftOf(entity, *there), 0.0) : 0;
  const bool oldTimeStands =
      keepsClock && (added.renew == Effect::Renew::keep || (added.renew == Effect::Renew::longest && left > addedTime));
  const double time = oldTimeStands ? left : added.renew == Effect::Renew::extend ? left + addedTime : addedTime;
  there->stacks = capped(static_cast<double>(there->stacks) + added.stacks, there->limit);
  if (std::exchange(there->source, added.source) != added.source) indexEffect(entity, entity.parent(), added.source);
  if (!oldTimeStands || there->clock == Clock::none) there->duration = added.duration;
  entity.touch();
  if (oldTimeStands || !entity.hasComponent<Effect>()) return;
  if (there->clock == Clock::seconds && std::isfinite(time)) entity.destroyAfter(time);
  if (!there->countsTurns()) return;
  there->turnsLeft = time;
  entity.touch();
}

/// Whether the edits give the field a value: by name, or as it follows one that they name.
bool isEdited(const Edited& edits, const TypeInfo& type, const Field& field, const void* component) {
  const auto isNamed = [&](Symbol name) {
    return std::ranges::count(edits.fields, Edited::Named{type.name, name}) != 0;
  };
  return isNamed(field.name) || (!field.follows.empty() && isNamed(field.follows) &&
                                 field.read(component) == type.field(field.follows).read(component));
}

/// Gives an effect that is being joined the edited fields, but for those of its Effect that `join` works out.
void takeEdits(Entity entity, const Edited& edits) {
  WorldView& world = viewOf(entity.world());
  for (const auto& [storage, component] : edits.components) {
    if (!entity.alive()) return;
    if (!storage->has(entity.handle().slot)) {
      attach(world, entity, *storage, component, std::nullopt);
      continue;
    }
    const TypePtr type = entity.world().registry().findComponent(storage->name);
    const bool isEffect = storage == &storageOf<const Effect>(world);
    for (const Field& field : type->fields) {
      constexpr std::array<std::string_view, 5> joined{"clock", "duration", "stacks", "source", "turnsLeft"};
      if (isEffect && std::ranges::count(joined, field.name.view()) != 0) continue;
      if (!entity.hasComponent(type->name)) break;
      const Value now = entity.base(type->name, field.name);
      const bool takes = isEdited(edits, *type, field, component);
      const Value value = withinLimit(entity, type->name, field, takes ? field.read(component) : now);
      if (value != now) entity.write(type->name, field.name, value);
    }
  }
}

Entity spawnEffect(Entity target, const Prefab& prefab, Effect& effect, std::span<const Movable> given) {
  WorldView& world = viewOf(target.world());
  if (!takesChildren(world, target)) return {};
  const Movable own{&requireStorage(world, typeTag<Effect>), &effect};
  if (given.empty()) return {world, spawn(world, &prefab, {&own, 1}, target)};
  std::vector<Movable> all{own};
  std::ranges::copy_if(given, std::back_inserter(all),
                       [&](const Movable& other) { return other.storage != own.storage; });
  return {world, spawn(world, &prefab, all, target)};
}

/// Destroys what must go for one more separate effect of that prefab, and calls `add`, unless handlers of `destroyed`
/// have taken the room that was made.
template <class Add>
void addWithinLimit(Entity target, Symbol kind, int limit, Add add) {
  if (limit <= 0) return add();
  auto there = weakestOf(target, kind);
  for (int excess = there.first - limit; excess > 0; --excess) {
    there.second.destroy();
    there = weakestOf(target, kind);
  }
  if (there.first < limit) return add();
  const auto addIfRoom = [&] {
    if (weakestOf(target, kind).first < limit) add();
  };
  destroyAndReplace(viewOf(target.world()), there.second, std::cref(addIfRoom));
}

Effect effectOf(const Prefab& prefab, std::span<const Movable> given, WorldView& world) {
  const auto edited = std::ranges::find(given, &storageOf<const Effect>(world), &Movable::storage);
  const Effect* effect =
      edited != given.end() ? static_cast<const Effect*>(edited->value) : prefab.getComponent<Effect>();
  if (effect == nullptr) throw Error("cannot apply " + quote(prefab.name()) + ": it is no effect, as it has no Effect");
  return *effect;
}

Entity joinOrSpawn(Entity target, const Prefab& prefab, Effect& effect, const Edited& edits) {
  const Symbol kind = kindOf(prefab);
  Entity applied = joinable(target, kind, effect);
  if (applied) {
    takeEdits(applied, edits);
    join(applied, effect, effect.duration);
    return applied;
  }
  const auto spawnIt = [&] { applied = spawnEffect(target, prefab, effect, edits.components); };
  addWithinLimit(target, kind, effect.stacking == Stacking::separate ? effect.limit : 0, spawnIt);
  return applied;
}

Entity applyWith(Entity target, const Prefab& prefab, Handle source, const Edited& edits) {
  WorldView& world = viewOf(target.world());
  prefetchFamily(world, target);
  Effect effect = effectOf(prefab, edits.components, world);
  if (dead(target)) return {};
  const Symbol kind = kindOf(prefab);
  GameCall call(world, target, "apply", target, kind, source);

  Application application{kind, source, effect.tags, effect.duration, static_cast<double>(effect.stacks)};
  const bool isRefused = target.dispatchEvent(events::applying, application).stopped();
  application.stacks = std::floor(application.stacks + 1e-9);
  Entity applied;
  if (!isRefused && !dead(target) && application.stacks >= 1 &&
      (effect.clock == Clock::none || application.duration > 0)) {
    effect.source = source;
    effect.duration = application.duration;
    effect.stacks = capped(application.stacks, effect.stacking != Stacking::separate ? effect.limit : 0);
    applied = joinOrSpawn(target, prefab, effect, edits);
    applied.dispatchEvent(events::applied);
  }
  call.finish();
  return applied;
}

/// The prefab's component, or else a new one, with those of the edits that are about it.
Instance editedComponent(const Prefab& prefab, const TypePtr& type, std::span<const FieldEdit> edits) {
  const Prefab::Part* part = prefab.findPart(type->name);
  const Instance before = part != nullptr ? part->value : Instance(type);
  Instance after = before;
  for (const Field& field : before.type()->fields) {
    if (!field.follows.empty() && before.get(field.name) == before.get(field.follows))
      after.set(field.name, after.get(field.follows));
    for (const FieldEdit& edit : edits) {
      if (edit.component != type->name || &before.type()->field(edit.field) != &field) continue;
      if (const std::string fault = field.fault(edit.value); !fault.empty())
        throw Error("cannot apply " + quote(prefab.name()) + ": " + field.name.str() + ' ' + fault);
      after.set(field.name, edit.value);
    }
    if (!field.atMost.empty() && after.get(field.name).as<double>() > after.get(field.atMost).as<double>())
      after.set(field.name, after.get(field.atMost));
  }
  return after;
}

}  // namespace

Entity applyByName(Entity target, Symbol prefab, std::optional<Handle> source, Edited edits) {
  return applyWith(target, target.world().prefab(prefab), source.value_or(Handle{}), edits);
}

void moveEffect(Entity effect, Entity parent, const std::function<void()>& move) {
  const Effect moved = *effect.getComponent<const Effect>();
  const Symbol kind = effect.prefabName();
  const auto moveAndIndex = [&] {
    indexEffect(effect, parent, moved.source);
    move();
  };
  if (kind.empty() || isDying(viewOf(effect.world()), effect)) return moveAndIndex();
  if (const Entity there = joinable(parent, kind, moved)) {
    join(there, moved, std::max(timeLeftOf(effect, moved), 0.0));
    return effect.destroy();
  }
  addWithinLimit(parent, kind, moved.stacking == Stacking::separate ? moved.limit : 0, moveAndIndex);
}

std::span<const Handle> effectsByTag(Entity entity, std::optional<Symbol> tag) {
  auto& found = perThread<std::vector<Handle>, struct FoundEffects>();
  found.clear();
  if (!entity.alive()) return found;
  WorldView& world = viewOf(entity.world());
  for (Handle child = firstChild(world, entity); child; child = nextSibling(world, child)) {
    const Entity effect(world, child);
    if (effect.hasComponent<Effect>() && (!tag || std::ranges::count(*effect.read(&Effect::tags), *tag) != 0))
      found.push_back(child);
  }
  return found;
}

}  // namespace detail

Entity apply(Entity target, const Prefab& effect, Handle source, std::initializer_list<FieldEdit> edits) {
  if (target == Entity()) return {};
  detail::WorldView& world = detail::viewOf(target.world());
  detail::introduce(world, effect);
  std::vector<Instance> components;
  std::vector<detail::Edited::Named> named;
  for (const FieldEdit& edit : edits) {
    const TypePtr type = target.world().registry().findComponent(edit.component);
    if (!type)
      throw Error("cannot apply " + detail::quote(effect.name()) + ": there is no component " +
                  detail::quote(edit.component.view()));
    if (std::ranges::count(named, edit.component, &detail::Edited::Named::component) == 0)
      components.push_back(detail::editedComponent(effect, type, edits));
    named.push_back({edit.component, type->field(edit.field).name});
  }
  return detail::applyWith(target, effect, source, {detail::movablesOf(world, effect, components), named});
}

Entity apply(Entity target, const Prefab& effect, Handle source, std::vector<Instance> components) {
  if (target == Entity()) return {};
  const std::vector<detail::Movable> given = detail::movablesOf(detail::viewOf(target.world()), effect, components);
  std::vector<detail::Edited::Named> named;
  for (const Instance& component : components) {
    for (const Field& field : component.type()->fields) named.push_back({component.type()->name, field.name});
  }
  return detail::applyWith(target, effect, source, {given, named});
}

std::vector<Entity> effectsOf(Entity entity, Symbol tag) {
  std::vector<Entity> all;
  for (const Handle child : detail::effectsByTag(entity, tag.empty() ? std::nullopt : std::optional(tag)))
    all.push_back(entity.world().entity(child));
  return all;
}

}  // namespace rondel
