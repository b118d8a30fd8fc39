#include "apply.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/targets.hpp>

#include "reads.hpp"

namespace rondel {
namespace detail {
namespace {

using Clock = Effect::Clock;
using Stacking = Effect::Stacking;

/// Calls `visit(child, effect)` for each child that is an effect.
template <class Visit>
void forEffects(Entity entity, Visit visit) {
  if (!entity.alive()) return;
  WorldView& world = viewOf(entity.world());
  // A game's own component may have taken the name.
  const StorageView* effects = world.storages.find(typeOf<Effect>()->layout);
  for (Handle child = effects != nullptr ? firstChild(world, entity) : Handle{}; child;
       child = nextSibling(world, child)) {
    if (effects->has(child.slot)) visit(Entity(world, child), effects->at<Effect>(child.slot));
  }
}

double timeLeftOf(Entity entity, const Effect& effect) {
  return effect.clock == Clock::turns ? effect.turnsLeft : entity.timeLeft().value_or(HUGE_VAL);
}

int capped(double stacks, int limit) {
  return static_cast<int>(std::min<double>(stacks, limit > 0 ? limit : std::numeric_limits<int>::max()));
}

/// Calls `visit(child, effect)` for each of that prefab, but for those whose destruction has begun.
template <class Visit>
void forAlike(Entity target, Symbol kind, Visit visit) {
  forEffects(target, [&](Entity child, const Effect& effect) {
    if (child.prefabName() == kind.view() && !isDying(viewOf(target.world()), child)) visit(child, effect);
  });
}

/// How many there are of that prefab, and the one that is to make room.
std::pair<int, Entity> weakestOf(Entity target, Symbol kind) {
  int count = 0;
  Entity weakest;
  double least = 0;
  forAlike(target, kind, [&](Entity child, const Effect& effect) {
    const double left = timeLeftOf(child, effect);
    std::array both{child.handle(), weakest ? weakest.handle() : child.handle()};
    if (left == least) sortByAge(viewOf(target.world()), both);
    if (count++ != 0 && (left > least || both.front() != child.handle())) return;
    weakest = child;
    least = left;
  });
  return {count, weakest};
}

void join(Entity entity, Effect& there, const Effect& added) {
  const double left = std::max(timeLeftOf(entity, there), 0.0);
  const double time = added.renew == Effect::Renew::longest  ? std::max(left, added.duration)
                      : added.renew == Effect::Renew::extend ? left + added.duration
                      : added.renew == Effect::Renew::keep   ? left
                                                             : added.duration;
  there.stacks = capped(static_cast<double>(there.stacks) + added.stacks, added.limit);
  there.source = added.source;
  there.duration = added.duration;
  if (there.clock == Clock::turns) there.turnsLeft = time;
  entity.touch();
  if (there.clock == Clock::seconds && time != left && std::isfinite(time)) entity.destroyAfter(time);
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

/// Null if handlers of `destroyed` have taken the room that was made.
Entity spawnWithinLimit(Entity target, const Prefab& prefab, Effect& effect, std::span<const Movable> given) {
  const Symbol kind = prefab.name();
  auto there = weakestOf(target, kind);
  for (int excess = there.first - effect.limit; excess > 0; --excess) {
    there.second.destroy();
    there = weakestOf(target, kind);
  }
  if (there.first < effect.limit) return spawnEffect(target, prefab, effect, given);
  Entity spawned;
  const auto spawnIfRoom = [&] {
    if (weakestOf(target, kind).first < effect.limit) spawned = spawnEffect(target, prefab, effect, given);
  };
  destroyAndReplace(viewOf(target.world()), there.second, std::cref(spawnIfRoom));
  return spawned;
}

Effect effectOf(const Prefab& prefab, std::span<const Movable> given, const WorldView& world) {
  const auto edited = std::ranges::find(given, world.storages.find(typeOf<Effect>()->layout), &Movable::storage);
  const Effect* effect =
      edited != given.end() ? static_cast<const Effect*>(edited->value) : prefab.getComponent<Effect>();
  if (effect == nullptr) throw Error("cannot apply " + quote(prefab.name()) + ": it is no effect, as it has no Effect");
  return *effect;
}

Entity applyWith(Entity target, const Prefab& prefab, Handle source, std::span<const Movable> given) {
  WorldView& world = viewOf(target.world());
  Effect effect = effectOf(prefab, given, world);
  if (dead(target)) return {};
  const Symbol kind = prefab.name();
  const std::array<Value, 3> arguments{target, kind, source};
  GameCall call(target, "apply", arguments);

  Application application{kind, source, effect.tags, effect.duration, static_cast<double>(effect.stacks)};
  const bool isRefused = hasOwnPayload(world, events::applying, *typeOf<Application>()) &&
                         target.dispatchEvent(events::applying, application).stopped();
  application.stacks = std::floor(application.stacks + 1e-9);
  Entity applied;
  if (!isRefused && !dead(target) && application.stacks >= 1 &&
      (effect.clock == Clock::none || application.duration > 0)) {
    effect.source = source;
    effect.duration = application.duration;
    effect.stacks = capped(application.stacks, effect.stacking != Stacking::separate ? effect.limit : 0);
    if (effect.stacking != Stacking::separate) {
      forAlike(target, kind, [&](Entity child, const Effect& there) {
        if (!applied && (effect.stacking == Stacking::shared || there.source == source)) applied = child;
      });
    }
    if (applied) {
      join(applied, *applied.getComponent<Effect>(), effect);
    } else if (effect.stacking == Stacking::separate && effect.limit > 0) {
      applied = spawnWithinLimit(target, prefab, effect, given);
    } else {
      applied = spawnEffect(target, prefab, effect, given);
    }
    applied.dispatchEvent(events::applied);
  }
  call.finish();
  return applied;
}

}  // namespace

Entity applyByName(Entity target, Symbol prefab, std::optional<Handle> source, Edited edits) {
  return applyWith(target, target.world().prefab(prefab), source.value_or(Handle{}), edits.components);
}

std::span<const Handle> effectsByTag(Entity entity, std::optional<Symbol> tag) {
  readsStructureOf(entity);
  if (entity.alive() && viewOf(entity.world()).tracksReads) {
    for (const Entity child : entity.children()) readsFields(child, &Effect::tags);
  }
  auto& found = perThread<std::vector<Handle>, struct FoundEffects>();
  found.clear();
  forEffects(entity, [&](Entity child, const Effect& effect) {
    if (!tag || std::ranges::count(*effect.tags, *tag) != 0) found.push_back(child);
  });
  return found;
}

}  // namespace detail

Entity apply(Entity target, const Prefab& effect, Handle source, std::vector<Instance> components) {
  if (target == Entity()) return {};
  detail::WorldView& world = detail::viewOf(target.world());
  return detail::applyWith(target, effect, source, detail::movablesOf(world, effect, components));
}

std::vector<Entity> effectsOf(Entity entity, Symbol tag) {
  std::vector<Entity> all;
  for (const Handle child : detail::effectsByTag(entity, tag.empty() ? std::nullopt : std::optional(tag)))
    all.push_back(entity.world().entity(child));
  return all;
}

}  // namespace rondel
