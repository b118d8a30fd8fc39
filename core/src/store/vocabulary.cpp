#include "store/vocabulary.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"
#include "registry/access.hpp"

namespace rondel::detail {
namespace {

/// Rules that were loaded before the struct was known would read and write extra values, and never its fields.
void requireNoClash(const EventInfo& event, const TypeInfo& payload) {
  for (const Field& extra : event.extras) {
    if (payload.findField(extra.name) == nullptr) continue;
    throw Error(
        formatted("{0} is declared as an extra value of {1}, and is also a field of its payload {2}: remove the "
                  "declaration, and call registry.addEvent with the keyword before loading files",
                  quote(extra.name.view()), quote(event.keyword.view()), payload.name.view()));
  }
}

}  // namespace

Vocabulary::Vocabulary(Runtime& world, const Registry& registry)
    : world_(&world), registry_(registry), adopted_{registry} {
  learn();
}

bool Vocabulary::isRedefinedBy(const Registry& other) const {
  return std::ranges::any_of(other.components(), [&](const TypePtr& type) {
    const TypePtr own = type->revision != 0 ? registry_.findComponent(type->name) : nullptr;
    return own && !own->definition.isNull() && type->revision > own->revision;
  });
}

bool Vocabulary::adopt(const Registry& other, Adoption how) {
  const auto same = [&](const Registry& known) { return &Access::catalog(known) == &Access::catalog(other); };
  if (same(registry_) || (how == Adoption::adding && std::ranges::any_of(adopted_, same) &&
                          (world_->top != nullptr || !isRedefinedBy(other))))
    return false;
  Registry both = registry_;
  for (const TypePtr& type : other.components()) {
    const TypePtr own = registry_.findComponent(type->name);
    // A component cannot be defined anew while one of its rules may be running.
    const bool stays = own && !own->definition.isNull() && !type->definition.isNull() && how == Adoption::adding &&
                       (type->revision <= own->revision || world_->top != nullptr);
    if (!stays) both.add(type);
  }
  for (const EventInfo& event : other.events()) {
    if (const Topic* known = findTopic(event.keyword)) checkPayload(event.keyword, known->info.payload, event.payload);
    both.addEvent(event);
    if (const EventInfo* own = registry_.findEvent(event.keyword); own != nullptr && how == Adoption::adding)
      both.addEvent(*own);
  }
  for (const Fusion& fusion : Access::catalog(other).fusions) Access::fuse(both, fusion);
  Access::edit(both).mergePrefabs(Access::catalog(other).prefabs);

  const bool grew = !std::ranges::equal(both.components(), registry_.components()) ||
                    Access::catalog(both).fusions.size() > Access::catalog(registry_).fusions.size();
  registry_ = both;
  if (adopted_.size() == 8) adopted_.erase(adopted_.begin());
  adopted_.push_back(other);
  learn();
  return grew;
}

void Vocabulary::learn() {
  for (const EventInfo& event : registry_.events()) {
    EventInfo& info = topic(event.keyword, event.payload).info;
    info.extras = event.extras;
  }
  for (Topic& known : topics_) known.pools.clear();
  for (const TypePtr& type : registry_.components()) {
    const Pool* pool = world_->pools.find(Name(type->name).hash());
    Storage& storage =
        pool != nullptr ? storageOf(*pool) : storages_.emplace_back(type, static_cast<std::uint32_t>(storages_.size()));
    if (storage.typePtr() != type) {
      world_->pools.set(storage.type().layout, nullptr);
      storage.redefine(type);
    }
    world_->pools.set(Name(type->name).hash(), &storage);
    world_->pools.set(type->layout, &storage);
    if (type->tag != nullptr) world_->pools.set(keyOf(type->tag), &storage);
    storage.enter(world_->poolCache);
    for (const HandlerInfo& handler : type->handlers) {
      if (!handler.pass) topic(handler.keyword).pools.push_back(&storage);
    }
  }
}

Storage& Vocabulary::storage(Name component) const {
  const Pool* pool = world_->pools.find(component.hash());
  if (pool == nullptr) throwUnknownComponent(registry_, component);
  return storageOf(*pool);
}

Storage& Vocabulary::storage(const TypeInfo& type) const {
  Storage& found = storage(type.name);
  if (!sameType(found.type(), type) && (found.type().definition.isNull() || type.definition.isNull())) {
    throw Error(
        formatted("this world has another component named {}, with other fields: rename one", quote(type.name.view())));
  }
  return found;
}

Topic& Vocabulary::topic(Name keyword, const TypePtr& payload) {
  Topic* topic = findTopic(keyword);
  if (topic == nullptr) {
    topic = &topics_.emplace_back();
    topic->info.keyword = keyword;
    topic->opening.channel = topic;
    world_->channels.set(keyword.hash(), topic);
  }
  checkPayload(keyword, topic->info.payload, payload);
  if (payload && !topic->info.payload) {
    requireNoClash(topic->info, *payload);
    topic->info.payload = payload;
    world_->chainCache.clear();
  }
  return *topic;
}

}  // namespace rondel::detail
