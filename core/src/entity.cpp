
#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/entity.hpp>
#include <rondel/core/error.hpp>
#include <rondel/stats.hpp>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"

namespace rondel {
namespace {

using detail::dataOf;

/// Null if the entity does not have that component.
detail::Storage* storageWith(Entity entity, Name component) {
  detail::WorldView* world = detail::Access::view(entity);
  if (world == nullptr) return nullptr;
  detail::Storage& storage = dataOf(*world).components.storage(component);
  return entity.alive() && storage.has(entity.handle().slot) ? &storage : nullptr;
}

}  // namespace

std::string_view Entity::prefabName() const {
  return alive() ? dataOf(*world_).slots.kindOfPage(detail::pageOf(handle_.slot)).view() : "";
}

std::vector<TypePtr> Entity::components() const {
  std::vector<TypePtr> types;
  if (!alive()) return types;
  dataOf(*world_).components.forComponents(handle_.slot,
                                           [&](const detail::Storage& storage) { types.push_back(storage.typePtr()); });
  return types;
}

bool Entity::hasComponent(Name component) const { return storageWith(*this, component) != nullptr; }

Value Entity::read(Name component, Name field) const {
  const detail::Storage* storage = storageWith(*this, component);
  if (storage == nullptr) return {};
  const Field& own = storage->type().field(field);
  if (world_->tracksReads) readsField(*world_, handle_, *storage, own.offset);
  return own.read(storage->address(handle_.slot));
}

bool Entity::write(Name component, Name field, const Value& value) const {
  detail::Storage* storage = storageWith(*this, component);
  if (storage == nullptr) return false;
  const Field& own = storage->type().field(field);
  willWrite(*world_, handle_.slot);
  if (own.type->isNumber() && (world_->watched->has(handle_.slot) || !world_->stats->taken.empty() ||
                               world_->stats->catalog.fieldAt(*storage, own.offset).rule->carry != Carry::clamp)) {
    Instance tried(storage->typePtr());
    own.write(tried.data(), value);
    if (assignToBase(*world_, handle_, *storage, own.offset, own.read(tried.data()).as<double>())) return true;
  }
  const auto write = [&] { own.write(storage->address(handle_.slot), value); };
  writeField(*world_, handle_, *storage, own.offset, std::cref(write));
  return true;
}

Value detail::withinLimit(Entity entity, Symbol component, const Field& field, const Value& value) {
  if (field.atMost.empty()) return value;
  const Value limit = entity.read(component, field.atMost);
  return value.as<double>() > limit.as<double>() ? limit : value;
}

Value Entity::base(Name component, Name field) const {
  const detail::Storage* storage = storageWith(*this, component);
  if (storage == nullptr) return {};
  const std::size_t dot = field.view().find('.');
  const Field& own = storage->type().field(field.view().substr(0, dot));
  if (own.type->isNumber() || dot != std::string_view::npos) {
    const detail::FieldInfo& stat = world_->stats->catalog.statNamed(*storage, field);
    if (const std::optional<double> base = baseAt(*world_, handle_, *storage, own.offset, stat.key)) return *base;
    return stat.key.empty() ? own.read(storage->address(handle_.slot))
                            : Value(stat.number(storage->address(handle_.slot)));
  }
  if (own.type->kind != FieldType::Kind::map || !storage->watched.has(handle_.slot)) return read(component, field);
  if (world_->tracksReads) readsField(*world_, handle_, *storage, own.offset);
  Instance copy = storage->copyAt(handle_.slot);
  world_->stats->stripModifiers(handle_.slot, *storage, copy.data());
  return copy.get(field);
}

Entity::Sheet Entity::explain(Name component, Name field) const {
  const detail::Storage* storage = storageWith(*this, component);
  if (storage == nullptr) return {};
  if (field.view().find('.') == std::string_view::npos && !storage->type().field(field).type->isNumber())
    throw Error(formatted("cannot explain {}.{}: only a number can be a stat", component.view(), field.view()));
  const detail::FieldInfo& stat = world_->stats->catalog.statNamed(*storage, field);
  if (world_->tracksReads) world_->stats->readComponent(handle_.slot, *storage);
  return world_->stats->explain(handle_.slot, stat);
}

bool Entity::attachComponent(Instance component, std::optional<double> seconds) const {
  return detail::attachWithPriorities(*this, std::move(component), seconds, {});
}

bool detail::attachWithPriorities(Entity entity, Instance component, std::optional<double> seconds,
                                  std::vector<Priority> priorities) {
  if (!entity.alive()) return false;
  WorldData& world = dataOf(entity.world());
  const Storage& storage = world.components.storage(*component.type());
  checkPriorities(storage.type(), priorities);
  return attach(world, entity, storage, storage.fitted(std::move(component)).data(), seconds, priorities) != nullptr;
}

bool Entity::removeComponent(Name component) const {
  const detail::Storage* storage = storageWith(*this, component);
  return storage != nullptr && detail::remove(*world_, handle_, *storage);
}

std::optional<double> Entity::timeLeft(Name component) const {
  const detail::Storage* storage = storageWith(*this, component);
  const std::optional<double> expiry = storage != nullptr ? storage->expiry(handle_.slot) : std::nullopt;
  if (!expiry) return std::nullopt;
  if (world_->tracksReads) readsTime(*world_);
  return *expiry - dataOf(*world_).clock.now();
}

std::vector<Priority> Entity::priorities(Name component) const {
  const detail::Storage* storage = storageWith(*this, component);
  return storage != nullptr ? dataOf(*world_).priorities.of(handle_.slot, storage->name) : std::vector<Priority>();
}

void Entity::setPriorities(Name component, std::vector<Priority> priorities) const {
  detail::Storage* storage = storageWith(*this, component);
  if (storage == nullptr) return;
  detail::checkPriorities(storage->type(), priorities);
  detail::WorldData& world = dataOf(*world_);
  world.willReshape(handle_.slot);
  detail::movePriorities(world, handle_.slot, *storage, priorities);
  world.statistics.structureChanged(handle_.slot);
  world.statistics.settle();
}

Outcome Entity::dispatchEvent(Name keyword, const Payload& data) const {
  Payload copy = data;
  return detail::dispatch(world_, handle_, keyword, {}, &copy);
}

void Entity::queueEvent(Name keyword, Payload data) const {
  if (world_ != nullptr) detail::enqueue(*world_, handle_, keyword, {}, &data);
}

void Entity::stopEvent() const {
  if (detail::Frame* frame =
          world_ != nullptr && world_->alive(handle_) ? innermostDispatch(*world_, handle_) : nullptr)
    Event<>(*frame, handle_).stopEvent();
}

Listener Entity::listen(Name keyword, detail::TypeGetter payload, detail::ListenerPtr listener,
                        HandlerOptions options) const {
  return {alive()
              ? world_->dispatcher->subscriptions.addListener(*this, keyword, payload, std::move(listener), options)->id
              : 0};
}

bool Entity::removeEvent(Name keyword, Listener listener) const {
  detail::ListenerStep* step =
      alive() ? world_->dispatcher->subscriptions.findListener(*this, keyword, listener) : nullptr;
  if (step != nullptr) world_->dispatcher->subscriptions.removeListener(*step);
  return step != nullptr;
}

EventList Entity::getEventList(Name keyword) const {
  detail::Channel* channel = alive() ? world_->dispatcher->channels.find(keyword) : nullptr;
  if (channel == nullptr) return {};
  world_->dispatcher->subscriptions.start(*channel);
  return EventList(EventList::Iterator({channel, handle_.slot, channel->table->bitsOf(handle_.slot)}));
}

void detail::throwNoWorld() {
  throw Error("a default-constructed Entity has no world: get entities from World::spawn or World::entity");
}

void detail::throwOtherWorld() {
  throw Error("that entity belongs to another world, and its handle would name a different one here");
}

void detail::throwEmptyRef(const TypeInfo& type) {
  throw Error(formatted("the Ref's entity is gone, or has no {}: test the Ref before using it", type.name.view()));
}

}  // namespace rondel
