#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/world.hpp>
#include <utility>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"

namespace rondel {

using detail::dataOf;

namespace {

constexpr int mostUpdatesInAdvance = 10'000'000;

/// Marks an update, for as long as it lives.
class Updating {
 public:
  explicit Updating(detail::Dispatcher& dispatcher) : dispatcher_(&dispatcher), work_(dispatcher.tracers) {
    dispatcher.isUpdating = true;
  }
  Updating(const Updating&) = delete;
  Updating& operator=(const Updating&) = delete;
  ~Updating() {
    dispatcher_->isUpdating = false;
    if (dispatcher_->world.logsTouches) stopLoggingTouches(*dispatcher_);
  }

 private:
  detail::Dispatcher* dispatcher_;
  detail::Tracers::OwnWork work_;
};

/// Dispatches `update` on each entity that listens, but for those whose only handlers are asleep.
void updateEntities(detail::WorldData& world, double dt) {
  const detail::Audience& audience = world.dispatch.channels.find(events::update)->audience;
  if (audience.empty()) return;
  const auto awake = [&](std::uint32_t page) {
    detail::Mask mask = audience.guests->page(page);
    for (const detail::StorageView* storage : audience.storages)
      mask |= storage->present(page) & ~wholeStorage(*storage).asleep.page(page);
    return page == 0 ? mask & detail::placesAfter(0) : mask;  // The world entity's turn is the passes.
  };
  forSelected(world, awake, [&](Handle entity) { world.entity(entity).dispatchEvent(events::update, {dt}); });
}

void endWhatIsDue(detail::WorldData& world, const detail::Clock::Expiry& due) {
  if (due.storage != nullptr) return static_cast<void>(removeComponent(world, due.entity, *due.storage, "expired"));
  detail::expire(world.entity(due.entity));
  // One that has refused to go has no lifetime any more, unless it was given another.
  const double* end = world.alive(due.entity) ? world.clock.lifetimes.find(due.entity.slot) : nullptr;
  if (end == nullptr || *end != due.time) return;
  world.willReshape(due.entity.slot);
  world.clock.lifetimes.erase(due.entity.slot);
  world.statistics.structureChanged(due.entity.slot);
  world.statistics.settle();
}

/// One update, of `dt` seconds that end at `time`.
void updateTo(detail::WorldData& world, double time, double dt) {
  const Updating updating(world.dispatch);
  if (world.journal != nullptr) {
    world.journal->noteUpdate();
  } else {
    world.gamesPreviews = 0;
  }
  world.clock.moveTo(time);
  world.statistics.timeChanged();
  world.statistics.settle();
  updateEntities(world, dt);
  world.owner->worldEntity().dispatchEvent(events::update, Update{dt});
  world.clock.expire([&](const detail::Clock::Expiry& due) { endWhatIsDue(world, due); });
  if (world.watches) world.statistics.lookAtAll();
  world.statistics.settle();
  world.clock.putToSleep();

  // A world that has shrunk never grows to where the store would look by itself.
  if (++world.updates % 256 == 0) world.components.lookForWaste();
  world.tidyIfIdle();
}

}  // namespace

World::World(const Registry& registry, const WorldOptions& options) : view_(new detail::WorldData(registry, options)) {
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

std::size_t World::size() const { return dataOf(*this).slots.liveCount() - 1; }

void World::broadcast(Name keyword, const Payload& data) {
  detail::forAudience(*view_, keyword, [&](Handle target) { entity(target).dispatchEvent(keyword, data); });
}

void World::update(double dt) {
  detail::WorldData& world = dataOf(*this);
  world.clock.checkUpdate(dt);
  world.requireIdle("update the world");
  world.dispatch.tracers.tellOfCall({.kind = TraceEntry::Kind::callsUpdate, .seconds = dt});
  updateTo(world, world.clock.now() + dt, dt);
}

void World::advance(double seconds) {
  detail::WorldData& world = dataOf(*this);
  world.clock.checkUpdate(seconds);
  world.requireIdle("advance the world");
  world.dispatch.tracers.tellOfCall({.kind = TraceEntry::Kind::callsUpdate, .text = "advance", .seconds = seconds});
  const double end = world.clock.now() + seconds;
  // What stays due, as a period whose `update` is stopped does, gets one empty update and no more.
  bool wasEmpty = false;
  for (int updates = 0; updates == 0 || world.clock.now() < end; ++updates) {
    if (updates == mostUpdatesInAdvance) {
      const std::string fault = formatted(
          "advancing by {} seconds takes more than {} updates: lengthen the shortest period, or advance by less",
          seconds, updates);
      if (!world.options.onError) throw RunawayError(fault);
      return world.options.onError(RunawayError(fault));
    }
    const double stop = world.clock.nextStop(end, !wasEmpty);
    wasEmpty = stop == world.clock.now();
    updateTo(world, stop, stop - world.clock.now());
  }
}

double World::time() const { return dataOf(*this).clock.now(); }

Random& World::random() { return dataOf(*this).random; }

const Registry& World::registry() const { return dataOf(*this).registry.current(); }

void World::adopt(const Registry& registry) {
  dataOf(*this).requireNoPreview("adopt a registry");
  dataOf(*this).adopt(registry, detail::Adoption::replacing);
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
  dataOf(*this).dispatch.tracers.tell({.kind = TraceEntry::Kind::note, .text = text});
}

}  // namespace rondel
