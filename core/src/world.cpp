#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/world.hpp>
#include <utility>

#include "lifecycle/lifecycle.hpp"

namespace rondel {

using detail::dataOf;

World::World(const Registry& registry, const WorldOptions& options) : World(registry, options, {}) {}

World::World(const Registry& registry, const WorldOptions& options, std::span<const TypePtr> order)
    : view_(new detail::WorldData(registry, options, order)) {
  view_->owner = this;
}

World::World(World&& other) noexcept : view_(std::exchange(other.view_, nullptr)) {
  if (view_ != nullptr) view_->owner = this;
}

World& World::operator=(World&& other) noexcept {
  World old(std::move(other));
  std::swap(view_, old.view_);
  for (World* world : {this, &old}) {
    if (world->view_ != nullptr) world->view_->owner = world;
  }
  return *this;
}

World::~World() {
  if (view_ == nullptr) return;
  endWorld(dataOf(*this));
  delete &dataOf(*this);
}

Entity World::spawn(const Prefab& prefab, std::vector<Instance> components) {
  return entity(detail::spawn(*view_, &prefab, detail::movablesOf(*view_, prefab, components)));
}

Entity Entity::spawnChild(const Prefab& prefab, std::vector<Instance> components) const {
  detail::WorldView& view = detail::viewOf(world());
  return {view, detail::spawn(view, &prefab, detail::movablesOf(view, prefab, components), handle_)};
}

Prefab World::prefab(Name name) const {
  if (std::optional<Prefab> found = registry().findPrefab(name)) return *std::move(found);
  std::vector<std::string_view> names;
  for (const Prefab& known : registry().prefabs()) names.push_back(known.name());
  throw Error("this world knows no prefab " + detail::quote(name.view()) + detail::spellingHint(name.view(), names));
}

std::vector<Entity> World::entities() const {
  std::vector<Entity> all;
  all.reserve(size());
  for (std::uint32_t slot = 1; slot < view_->slotWords.size(); ++slot) {
    if ((view_->slotWords[slot] & detail::aliveBit) != 0) all.push_back(entity(view_->handleAt(slot)));
  }
  return all;
}

std::vector<Entity> World::entitiesByAge() const {
  std::vector<Entity> all;
  all.reserve(size());
  for (const std::uint32_t slot : dataOf(*this).slots.byAge()) {
    if (slot != 0) all.push_back(entity(view_->handleAt(slot)));
  }
  return all;
}

std::size_t World::size() const {
  if (view_->tracksReads) readsPopulation(*view_, nullptr);
  return detail::upToDate(*this).slots.liveCount() - 1;
}

void World::broadcast(Name keyword, const Payload& data) {
  detail::forAudience(*view_, keyword, [&](Handle target) { entity(target).dispatchEvent(keyword, data); });
}

double World::time() const {
  if (view_->tracksReads) readsTime(*view_);
  return dataOf(*this).clock.now();
}

Random& World::random() { return dataOf(*this).random; }

const Registry& World::registry() const { return dataOf(*this).registry.current(); }

void World::adopt(const Registry& registry) {
  dataOf(*this).requireNoPreview("adopt a registry");
  detail::upToDate(*this).adopt(registry, detail::Adoption::replacing);
}

void World::addTracer(Tracer& tracer) {
  view_->dispatcher->tracers.add(tracer);
  view_->dispatcher->refreshConcerns();
}

void World::removeTracer(Tracer& tracer) {
  view_->dispatcher->tracers.remove(tracer);
  view_->dispatcher->refreshConcerns();
}

void World::note(std::string_view text) {
  detail::upToDate(*this).dispatch.tracers.tell({.kind = TraceEntry::Kind::note, .keyword = "note", .text = text});
}

}  // namespace rondel
