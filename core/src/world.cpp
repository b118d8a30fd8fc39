#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/world.hpp>
#include <utility>

#include "lifecycle/lifecycle.hpp"

namespace rondel {

using detail::stateOf;

World::World(const Registry& registry, const WorldOptions& options) : runtime_(new detail::State(registry, options)) {
  runtime_->owner = this;
}

World::World(World&& other) noexcept : runtime_(std::exchange(other.runtime_, nullptr)) {
  if (runtime_ != nullptr) runtime_->owner = this;
}

World& World::operator=(World&& other) noexcept {
  World old(std::move(other));
  std::swap(runtime_, old.runtime_);
  for (World* world : {this, &old}) {
    if (world->runtime_ != nullptr) world->runtime_->owner = world;
  }
  return *this;
}

World::~World() {
  if (runtime_ == nullptr) return;
  endWorld(stateOf(*this));
  delete &stateOf(*this);
}

Entity World::spawn(const Prefab& prefab, std::vector<Instance> components) {
  detail::State& state = stateOf(*this);
  detail::introduce(state, prefab);
  std::vector<detail::Movable> given;
  given.reserve(components.size());
  for (Instance& component : components) {
    const detail::Storage& storage = state.vocabulary.storage(*component.type());
    component = storage.fitted(std::move(component));
    given.push_back({&storage, component.data()});
  }
  return entity(detail::spawn(state, &prefab, given));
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
  for (std::uint32_t slot = 1; slot < runtime_->slots.size(); ++slot) {
    if (runtime_->slots[slot].shape != detail::Slot::deadShape) all.push_back(entity(runtime_->handleAt(slot)));
  }
  return all;
}

std::size_t World::size() const { return stateOf(*this).store.liveCount() - 1; }

void World::broadcast(Name keyword, const Payload& data) {
  detail::forAudience(*runtime_, keyword, [&](Handle target) { entity(target).dispatchEvent(keyword, data); });
}

void World::update(double dt) { stateOf(*this).clock.update(stateOf(*this), dt); }

double World::time() const { return stateOf(*this).clock.now(); }

Random& World::random() { return stateOf(*this).random; }

const Registry& World::registry() const { return stateOf(*this).vocabulary.registry(); }

void World::adopt(const Registry& registry) {
  stateOf(*this).requireIdle("adopt a registry");
  stateOf(*this).adopt(registry, detail::Adoption::replacing);
}

void World::addTracer(Tracer& tracer) {
  auto& tracers = stateOf(*this).tracers;
  if (std::ranges::count(tracers, &tracer, &detail::State::Watcher::tracer) == 0) tracers.push_back({&tracer});
  runtime_->plainShapes = 0;
}

void World::removeTracer(Tracer& tracer) {
  auto& tracers = stateOf(*this).tracers;
  std::erase_if(tracers, [&](const auto& watcher) { return watcher.tracer == &tracer; });
  if (tracers.empty()) runtime_->plainShapes = detail::Slot::listened;
}

void World::note(std::string_view text) { stateOf(*this).trace({.kind = TraceEntry::Kind::note, .text = text}); }

}  // namespace rondel
