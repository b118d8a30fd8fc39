// The steps of an update, and the updates of an advance.

#include <rondel/core/error.hpp>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"

namespace rondel {
namespace detail {
namespace {

constexpr int mostUpdatesInAdvance = 10'000'000;

/// A frame runs what is due first in its place among the handlers of `update`. A span of an advance ends just when
/// something is due, so all that is continuous comes before that.
enum class UpdateKind : bool { frame, span };

/// Marks an update, for as long as it lives.
class Updating {
 public:
  explicit Updating(WorldData& world) : world_(&world), work_(world.dispatch.tracers) {
    world.dispatch.isUpdating = true;
  }
  Updating(const Updating&) = delete;
  Updating& operator=(const Updating&) = delete;
  ~Updating() {
    world_->dispatch.isUpdating = false;
    world_->agenda.close();
    world_->statistics.endSearches();
  }

 private:
  WorldData* world_;
  Tracers::OwnWork work_;
};

/// One update, of `dt` seconds that end at `time`.
void runUpdate(WorldData& world, double time, double dt, UpdateKind kind, ChainErrors& errors) {
  const Updating updating(world);
  if (world.previews == 0) world.gamesPreviews = 0;
  const double start = world.clock.now();
  world.clock.moveTo(time);
  world.statistics.timeChanged();
  errors.run([&] { world.statistics.settle(); });

  world.agenda.open(start, dt, kind == UpdateKind::frame);
  errors.run([&] { world.agenda.takeTurns(); });
  world.agenda.takeWorldsTurn(errors);
  world.agenda.runTheRest(errors);

  errors.run([&] { seeWrites(world); });
  world.statistics.pollAll();
  errors.run([&] { world.statistics.settle(); });

  // A world that has shrunk never grows to where the store would look by itself.
  if (++world.updates % 256 == 0) world.components.lookForWaste();
}

void updateTo(WorldData& world, double time, double dt, UpdateKind kind, ChainErrors& errors) {
  runUpdate(world, time, dt, kind, errors);
  errors.run([&] { world.tidyIfIdle(); });
}

}  // namespace

bool isAdvancing(const WorldView& world) {
  return world.dispatcher->isUpdating && !static_cast<const WorldData&>(world).agenda.runsInChains();
}

RONDEL_NOINLINE void refuseLongUpdate(const WorldData& world, const std::string& fault) {
  if (!world.options.onError) throw RunawayError(fault);
  world.options.onError(RunawayError(fault));
}

}  // namespace detail

void World::update(double dt) {
  detail::WorldData& world = detail::dataOf(*this);
  world.clock.checkUpdate(dt);
  world.requireIdle("update the world");
  seeWrites(world);
  world.dispatch.tracers.tellOfCall({.kind = TraceEntry::Kind::callsUpdate, .seconds = dt});
  detail::ChainErrors errors(world);
  updateTo(world, world.clock.now() + dt, dt, detail::UpdateKind::frame, errors);
  errors.rethrow();
}

void World::advance(double seconds) {
  detail::WorldData& world = detail::dataOf(*this);
  world.clock.checkUpdate(seconds);
  world.requireIdle("advance the world");
  seeWrites(world);
  world.dispatch.tracers.tellOfCall({.kind = TraceEntry::Kind::callsUpdate, .text = "advance", .seconds = seconds});
  const double end = world.clock.now() + seconds;
  detail::ChainErrors errors(world);
  // What stays due, as a period whose `update` is stopped does, gets one empty update and no more.
  bool wasEmpty = false;
  for (int updates = 0; updates == 0 || world.clock.now() < end; ++updates) {
    if (updates == detail::mostUpdatesInAdvance) {
      errors.rethrow();
      return refuseLongUpdate(
          world, formatted("advancing by {} seconds takes more than {} updates: lengthen the shortest period, or "
                           "advance by less",
                           seconds, updates));
    }
    const double stop = world.clock.nextStop(end, !wasEmpty);
    wasEmpty = stop == world.clock.now();
    updateTo(world, stop, stop - world.clock.now(), detail::UpdateKind::span, errors);
  }
  errors.rethrow();
}

}  // namespace rondel
