
#include <algorithm>
#include <rondel/core/entity.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"

namespace rondel {
namespace {

using detail::stateOf;

/// Null if the entity does not have that component.
detail::Storage* storageWith(Entity entity, Name component) {
  detail::Runtime* world = detail::Access::runtime(entity);
  if (world == nullptr) return nullptr;
  detail::Storage& storage = stateOf(*world).vocabulary.storage(component);
  return entity.alive() && storage.has(entity.handle().slot) ? &storage : nullptr;
}

}  // namespace

World& Entity::world() const {
  if (world_ == nullptr)
    throw Error("a default-constructed Entity has no world: get entities from World::spawn or World::entity");
  return *world_->owner;
}

std::string_view Entity::prefabName() const {
  return alive() ? stateOf(*world_).store.kindOfPage(detail::pageOf(handle_.slot)).view() : "";
}

std::vector<TypePtr> Entity::components() const {
  std::vector<TypePtr> types;
  if (!alive()) return types;
  for (const detail::Member& member : stateOf(*world_).shapeOf(handle_.slot).members)
    types.push_back(member.storage->typePtr());
  return types;
}

bool Entity::hasComponent(Name component) const { return storageWith(*this, component) != nullptr; }

Value Entity::read(Name component, Name field) const {
  const detail::Storage* storage = storageWith(*this, component);
  return storage != nullptr ? storage->type().field(field).read(storage->address(handle_.slot)) : Value();
}

bool Entity::write(Name component, Name field, const Value& value) const {
  const detail::Storage* storage = storageWith(*this, component);
  if (storage != nullptr) storage->type().field(field).write(storage->address(handle_.slot), value);
  return storage != nullptr;
}

bool Entity::attachComponent(Instance component, std::optional<double> seconds) const {
  return detail::attachWithPriorities(*this, std::move(component), seconds, {});
}

bool detail::attachWithPriorities(Entity entity, Instance component, std::optional<double> seconds,
                                  std::vector<Priority> priorities) {
  if (!entity.alive()) return false;
  State& state = stateOf(entity.world());
  const Storage& storage = state.vocabulary.storage(*component.type());
  checkPriorities(storage.type(), priorities);
  return attach(state, entity, storage, storage.fitted(std::move(component)).data(), seconds, priorities) != nullptr;
}

bool Entity::removeComponent(Name component) const {
  const detail::Storage* storage = storageWith(*this, component);
  return storage != nullptr && detail::remove(*world_, handle_, *storage);
}

std::optional<double> Entity::timeLeft(Name component) const {
  const detail::Storage* storage = storageWith(*this, component);
  const std::optional<double> expiry = storage != nullptr ? storage->timers.expiry(handle_.slot) : std::nullopt;
  if (!expiry) return std::nullopt;
  return *expiry - stateOf(*world_).clock.now();
}

std::vector<Priority> Entity::priorities(Name component) const {
  const detail::Storage* storage = storageWith(*this, component);
  if (storage == nullptr) return {};
  return std::ranges::find(stateOf(*world_).shapeOf(handle_.slot).members, storage, &detail::Member::storage)
      ->priorities;
}

void Entity::setPriorities(Name component, std::vector<Priority> priorities) const {
  const detail::Storage* storage = storageWith(*this, component);
  if (storage == nullptr) return;
  detail::checkPriorities(storage->type(), priorities);
  detail::State& state = stateOf(*world_);
  std::vector<detail::Member> members = state.shapeOf(handle_.slot).members;
  std::ranges::find(members, storage, &detail::Member::storage)->priorities = std::move(priorities);
  std::uint32_t& shape = state.slots[handle_.slot].shape;
  shape = state.shapes.find(std::move(members), handle_.slot == 0) | (shape & detail::Slot::listened);
}

Outcome Entity::dispatchEvent(Name keyword, const Payload& data) const {
  Payload copy = data;
  return detail::dispatch(world_, handle_, keyword, {}, &copy);
}

void Entity::queueEvent(Name keyword, Payload data) const {
  if (alive()) detail::enqueue(*world_, handle_, keyword, {}, &data);
}

void Entity::stopEvent() const {
  if (detail::Frame* frame = alive() ? innermostDispatch(*world_, handle_) : nullptr) Event<>(*frame).stopEvent();
}

bool Entity::removeEvent(Name keyword, Listener listener) const {
  if (!alive()) return false;
  detail::State& state = stateOf(*world_);
  detail::Topic* topic = state.vocabulary.findTopic(keyword);
  const auto subscription = topic != nullptr ? state.listeners.find(handle_.slot, *topic, listener) : nullptr;
  if (!subscription) return false;
  subscription->disconnect();
  state.listeners.prune(handle_.slot, *topic);
  return true;
}

EventList Entity::getEventList(Name keyword) const {
  const detail::Topic* topic = alive() ? stateOf(*world_).vocabulary.findTopic(keyword) : nullptr;
  if (topic == nullptr) return {};
  const detail::State& state = stateOf(*world_);
  const detail::SubscriptionList listeners = state.listeners.of(handle_.slot, *topic);
  return EventList({topic->chainOf(state.slots[handle_.slot]).first,
                    listeners ? detail::Subscriptions(*listeners) : detail::Subscriptions()});
}

void detail::throwEmptyRef(const TypeInfo& type) {
  throw Error(formatted("the Ref's entity is gone, or has no {}: test the Ref before using it", type.name.view()));
}

}  // namespace rondel
