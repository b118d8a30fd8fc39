// An entity's family, and its lifetime.

#include <algorithm>
#include <cmath>
#include <rondel/family.hpp>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"

namespace rondel {
namespace detail {
namespace {

/// Lets a child, its parent and its siblings hear and modify each other, or no longer.
RONDEL_NOINLINE void relate(WorldData& world, std::uint32_t child, bool adds) {
  Subscriptions& subscriptions = world.dispatch.subscriptions;
  world.families.forRelations(child, [&](std::uint32_t holder, Scope scope, std::uint32_t subject) {
    world.components.forComponents(holder, [&](const Storage& storage) {
      if (storage.subscribes) subscriptions.relate(holder, storage, scope, subject, adds);
      if ((storage.modifiedScopes() & bitOf(scope)) != 0)
        world.statistics.relate(holder, storage, scope, subject, adds);
    });
    if (subscriptions.hasListeners(holder)) subscriptions.relateListeners(holder, scope, subject, adds);
  });
}

[[noreturn]] RONDEL_COLD void refuseChild(const WorldData& world, std::uint32_t parent, std::string_view reason,
                                          std::string_view unit, std::size_t limit) {
  throw Error(formatted("cannot give {} this child: {} the limit of {} {}", world.slots.label(world.handleAt(parent)),
                        reason, limit, unit));
}

void requireMovable(const WorldData& world, Handle entity, std::uint32_t to) {
  if (entity.slot == 0) throw Error("the world entity cannot have a parent");
  if (world.families.contains(entity.slot, to)) {
    throw Error(formatted("cannot make {} a child of {}: it would be its own ancestor", world.slots.label(entity),
                          to == entity.slot ? "itself" : world.slots.label(world.handleAt(to))));
  }
  if (to != world.families.of(entity.slot).parent) requireRoomUnder(world, to, world.families.height(entity.slot));
}

/// The move of `setParent`. It checks all again, as an `onMove` may have run handlers.
void reparent(WorldData& world, Handle entity, Handle parent, std::optional<std::size_t> index) {
  if (!world.alive(entity)) return;
  const std::uint32_t slot = entity.slot;
  const std::uint32_t to = asParent(world, parent);
  const Family::Member before = world.families.of(slot);
  requireMovable(world, entity, to);
  // The index counts its siblings alone.
  std::uint32_t next = index && to != Family::none ? world.families.of(to).firstChild : Family::none;
  for (std::size_t passed = 0; next != Family::none && (next == slot || passed++ < *index);)
    next = world.families.of(next).next;
  moveChild(world, slot, to, next);
  if (world.tracing && to != before.parent)
    world.dispatch.tracers.tell({.kind = TraceEntry::Kind::parentChanged, .entity = world.entity(entity)});
  const auto undo = [&] { moveChild(world, slot, before.parent, before.next); };
  world.statistics.settle(std::cref(undo));
  if (to == before.parent) return;
  world.entity(entity).dispatchEvent(events::parentChanged,
                                     {world.families.handleOf(before.parent), world.families.handleOf(to)});
}

}  // namespace

Handle GameCall::announce(WorldView& world, Handle about, std::string_view function,
                          std::initializer_list<Value> arguments) {
  world.dispatcher->tracers.tellOfCall({.kind = TraceEntry::Kind::callsFunction,
                                        .entity = {world, about},
                                        .text = function,
                                        .parts = {arguments.begin(), arguments.end()}});
  return about;
}

void prefetchFamily(const WorldView& world, Handle entity) { prefetchLine(&world.family->of(entity.slot)); }

bool takesChildren(WorldView& world, Handle entity) { return asParent(dataOf(world), entity) != Family::none; }

void requireRoomUnder(const WorldData& world, std::uint32_t parent, std::size_t height) {
  // One that has a child has room for another like it, and its ancestors need not be fetched.
  const std::uint32_t children = world.families.of(parent).childCount;
  if (parent == Family::none || (height == 0 && children != 0 && children < Family::mostChildren)) return;
  if (children == Family::mostChildren) refuseChild(world, parent, "it has", "children", children);
  if (world.families.depth(parent) + 1 + height > deepestFamily)
    refuseChild(world, parent, "a family would be deeper than", "levels", deepestFamily);
}

void moveChild(WorldData& world, std::uint32_t child, std::uint32_t parent, std::uint32_t before) {
  const std::uint32_t old = world.families.of(child).parent;
  if (old != Family::none) {
    if (old != parent && world.families.hasRelations(child, old)) relate(world, child, false);
    world.families.remove(child);
  }
  if (parent != Family::none) {
    world.families.insert(child, parent, before);
    if (old != parent && world.families.hasRelations(child, parent)) relate(world, child, true);
  }
  if (!world.statistics.isStructureRead()) return;
  world.statistics.structureChanged(child);
  if (old != Family::none) world.statistics.structureChanged(old, true);
  if (parent != Family::none) world.statistics.structureChanged(parent, before != Family::none);
}

std::size_t childCount(WorldView& world, Handle parent) {
  return Entity(world, parent).alive() ? world.family->of(parent.slot).childCount : 0;
}

std::size_t placeAmongSiblings(WorldView& world, Handle child) {
  const std::uint32_t parent = Entity(world, child).alive() ? world.family->of(child.slot).parent : Family::none;
  if (parent == Family::none) return 0;
  if (world.tracksReads) world.stats->read(parent, Watch::Kind::order);
  return dataOf(world).families.placeOf(child.slot);
}

Handle parentHandle(const WorldView& world, Handle child) {
  return world.alive(child) ? world.family->handleOf(world.family->of(child.slot).parent) : Handle{};
}

Handle firstChild(const WorldView& world, Handle parent) {
  return world.alive(parent) ? world.family->handleOf(world.family->of(parent.slot).firstChild) : Handle{};
}

Handle nextSibling(const WorldView& world, Handle child) {
  return world.family->handleOf(world.family->of(child.slot).next);
}

void expire(Entity entity) {
  DeferScope scope(*Access::view(entity), entity);
  FirstException exception;
  bool stays = false;
  exception.attempt([&] { stays = entity.dispatchEvent(events::expiring).stopped(); });
  // A handler's error is no refusal, but the time that an earlier handler has given stands.
  if (exception.happened()) stays = entity.timeLeft().value_or(0) > Clock::tolerance;
  if (!stays) exception.attempt([&] { entity.destroy(); });
  exception.rethrow();
  scope.leave();
}

void clearLifetime(Entity entity) {
  WorldData& world = dataOf(entity.world());
  const std::uint32_t slot = entity.handle().slot;
  world.clock.lifetimes.erase(slot);
  world.statistics.structureChanged(slot);
  world.statistics.settle();
}

}  // namespace detail

using detail::dataOf;
using detail::Family;

Entity Entity::parentOf(Entity child) {
  if (!child.alive()) return {};
  const Family& family = *child.world_->family;
  const Family::Member& member = family.of(child.handle_.slot);
  return {*child.world_, member.parent != Family::none ? Handle{member.parent, member.parentsGeneration} : Handle{}};
}

std::vector<Entity> Entity::children() const {
  std::vector<Entity> all;
  for (Handle one = alive() ? firstChild(*world_, handle_) : Handle{}; one; one = nextSibling(*world_, one))
    all.emplace_back(*world_, one);
  return all;
}

Entity Entity::child(Name role) const {
  Handle one = alive() && !role.view().empty() ? firstChild(*world_, handle_) : Handle{};
  while (one && Name(world_->family->roles[one.slot]) != role) one = nextSibling(*world_, one);
  return one ? Entity(*world_, one) : Entity();
}

std::string_view Entity::role() const { return alive() ? world_->family->roles[handle_.slot].view() : ""; }

void Entity::setParent(Handle parent, std::optional<std::size_t> index) const {
  if (!alive()) return;
  detail::WorldData& world = dataOf(*world_);
  const std::uint32_t to = asParent(world, parent);
  const std::uint32_t from = world.families.of(handle_.slot).parent;
  if (to == Family::none && from == Family::none) return;
  detail::requireMovable(world, handle_, to);

  detail::GameCall call = index ? detail::GameCall(world, handle_, "setParent", handle_, parent, *index)
                                : detail::GameCall(world, handle_, "setParent", handle_, parent);
  const auto move = [&] { detail::reparent(world, handle_, parent, index); };
  decltype(TypeInfo::onMove) hook = nullptr;
  world.components.forComponents(handle_.slot, [&](const detail::Storage& storage) {
    if (storage.type().onMove != nullptr) hook = storage.type().onMove;
  });
  if (hook != nullptr && to != Family::none && to != from) {
    hook(*this, world.entity(parent), std::cref(move));
  } else {
    move();
  }
  call.finish();
}

void Entity::destroyAfter(double seconds) const {
  if (!alive()) return;
  detail::WorldData& world = dataOf(*world_);
  if (handle_.slot == 0) throw Error("the world entity cannot have a lifetime: it lasts as long as its world");
  if (!(seconds >= 0) || !std::isfinite(world.clock.now() + seconds))
    throw Error(formatted("a lifetime must be finite and not negative, and this is {}", seconds));
  world.slotWords[handle_.slot] |= detail::Concern::lifetime;
  const auto set = [&] {
    world.clock.setLifetime(handle_.slot, world.clock.now() + seconds);
    world.agenda.noteNewLifetime(handle_);
  };
  if (!world.tracing && !world.statistics.isStructureRead()) return set();

  detail::GameCall call(world, handle_, "destroyAfter", handle_, seconds);
  set();
  if (world.tracing)
    world.dispatch.tracers.tell({.kind = TraceEntry::Kind::timed, .entity = *this, .seconds = seconds});
  world.statistics.structureChanged(handle_.slot);
  world.statistics.settle();
  call.finish();
}

std::optional<double> Entity::timeLeft() const {
  const double* end = alive() ? dataOf(*world_).clock.lifetimes.find(handle_.slot) : nullptr;
  if (end == nullptr) return std::nullopt;
  const double left = *end - dataOf(*world_).clock.now();
  if (world_->tracksReads) readsTime(*world_);
  return left;
}

}  // namespace rondel
