// Sets a preview apart from whatever is running, and gives it its dice, and undoes it.

#include <bit>
#include <rondel/core/error.hpp>
#include <utility>

#include "lifecycle/lifecycle.hpp"
#include "mixing.hpp"

namespace rondel {
namespace detail {
namespace {

/// The dispatches that a preview is inside. While this lives, the preview can see none of them, nor what waits for
/// them.
class HiddenDispatches {
 public:
  explicit HiddenDispatches(WorldData& world)
      : world_(&world),
        top_(world.top),
        events_(std::exchange(world.events, 0)),
        work_(std::exchange(world.work, 0)),
        holdsWork_(std::exchange(world.holdsWork, false)),
        counts_(std::exchange(world.dispatch.counts, {})),
        queuers_(world.dispatch.queuers),
        queued_(std::exchange(world.dispatch.queued, 0)),
        spawns_(world.spawnsInLoops),
        explainers_(std::exchange(world.explainers, 0)),
        searches_(world.dispatch.searches),
        taken_(std::exchange(world.statistics.taken, {})) {
    for (Frame* frame = top_; frame != nullptr; frame = frame->parent) {
      // The body may well write through the references of a running handler or loop, or stop its event.
      for (const Handle entity : {frame->subject, frame->holder}) {
        if (world.alive(entity)) world.journal->copy(entity.slot);
      }
      if (frame->turn != Frame::Turn{}) world.journal->copy(static_cast<std::uint32_t>(frame->turn) - 1);
      if ((frame->flags & (Frame::defers | Frame::stopped)) == 0) unstopped_.push_back(frame);
    }
    queueOutsidePass_ = std::exchange(world.dispatch.deferred.queueOutsidePass, nullptr);
    if (!world.dispatch.deferred.empty()) std::swap(deferred_, world.dispatch.deferred);
  }
  HiddenDispatches(const HiddenDispatches&) = delete;
  HiddenDispatches& operator=(const HiddenDispatches&) = delete;
  ~HiddenDispatches() {
    Dispatcher& dispatcher = world_->dispatch;
    world_->events = events_;
    world_->work = work_;
    world_->holdsWork = holdsWork_;
    world_->explainers = explainers_;
    world_->statistics.taken = std::move(taken_);
    dispatcher.searches = searches_;
    dispatcher.counts = counts_;
    dispatcher.queuers = queuers_;
    dispatcher.queued = queued_;
    forgetSpawnsAfter(dispatcher, spawns_);
    for (Frame* frame : unstopped_) {
      frame->flags &= static_cast<std::uint16_t>(~Frame::stopped);
      frame->stoppedBy = {};
    }
    if (!deferred_.empty()) std::swap(deferred_, dispatcher.deferred);
    dispatcher.deferred.queueOutsidePass = queueOutsidePass_;
  }

 private:
  WorldData* world_;
  Frame* top_;
  std::int64_t events_;
  std::int64_t work_;
  bool holdsWork_;
  Dispatcher::Counts counts_;
  decltype(Dispatcher::queuers) queuers_;
  std::size_t queued_;
  std::uint32_t spawns_;
  int explainers_;
  std::size_t searches_;
  decltype(Stats::taken) taken_;
  std::vector<Frame*> unstopped_;
  Deferred deferred_;
  EventQueue* queueOutsidePass_ = nullptr;
};

/// They follow from the state and from how many previews came just before, so that a handler's are the same in every
/// replay, whatever a tooltip has asked meanwhile.
Random diceOfPreview(WorldData& world) {
  const bool isGames = world.top == world.idleFrame;
  const std::uint64_t number = isGames ? 2 * ++world.gamesPreviews : 2 * ++world.dispatch.counts.previews + 1;
  return Random::fromState(
      mixed(mixed(world.random.state() ^ std::bit_cast<std::uint64_t>(world.clock.now())) + number));
}

/// Makes the world one that is in a preview, for as long as it lives.
class PreviewScope {
 public:
  explicit PreviewScope(WorldData& world)
      : world_(&world),
        frame_{.flags = Frame::defers | Frame::pass, .depth = -1, .world = &world},
        top_(world.top),
        idleFrame_(world.idleFrame),
        journal_(world.journal),
        dice_(std::exchange(world.random, diceOfPreview(world))),
        gamesPreviews_(std::exchange(world.gamesPreviews, 0)),
        losses_(world.dispatch.losses.size()),
        postponed_(world.postponed.size()),
        spawnedEarly_(world.spawnedEarly.size()),
        now_(world.clock.now()),
        end_(world.clock.end()),
        tables_(world.tables.beginPreview()),
        listeners_(world.dispatch.subscriptions.beginPreview()),
        writes_(world.writeLog.beginPreview()) {
    if (world.previews == 0) world.slots.makeRoomForBirths();
    world.journal = &world.journals[static_cast<std::size_t>(world.previews++)];
    world.refreshDirectSlots();
    world.journal->begin();
    if (top_ != nullptr) {
      frame_.level = top_->level + 1;
      hidden_.emplace(world);
      followEnclosingStep();
    }
    world.idleFrame = top_ == idleFrame_ ? &frame_ : nullptr;
    world.top = &frame_;
    world.concerns = Concern::both;
    if (world.tracing) world.dispatch.refreshConcerns();
  }
  /// It sends no event, and runs no hook. It returns the entities whose link hooks must run once it has ended.
  std::vector<std::uint32_t> undo() {
    WorldData& world = *world_;
    const std::span<const std::uint32_t> reshaped = world.journal->undo();
    world.clock.reset(now_, end_);
    world.writeLog.endPreview(writes_);
    if (world.tables.undo(tables_)) {
      world.statistics.refresh();
      world.childIndex.reset();
    }
    for (const std::uint32_t slot : reshaped) world.dispatch.channels.setBits(slot);
    world.dispatch.subscriptions.endPreview(listeners_);
    std::vector<std::uint32_t> linked;
    for (const std::uint32_t slot : reshaped) {
      world.components.forComponents(slot, [&](const Storage& storage) {
        if (storage.type().onLink != nullptr && (linked.empty() || linked.back() != slot)) linked.push_back(slot);
      });
    }
    return linked;
  }

  PreviewScope(const PreviewScope&) = delete;
  PreviewScope& operator=(const PreviewScope&) = delete;
  ~PreviewScope() {
    WorldData& world = *world_;
    Dispatcher& dispatcher = world.dispatch;
    world.top = top_;
    world.idleFrame = idleFrame_;
    world.journal = journal_;
    world.random = dice_;
    world.gamesPreviews = gamesPreviews_;
    world.pending = top_ != nullptr ? Pending::anything : Pending::nothing;
    if (--world.previews == 0 && !world.keepsGrid) world.concerns = dispatcher.lastingConcerns;
    world.refreshDirectSlots();
    dispatcher.losses.resize(losses_);
    if (world.postponed.size() != postponed_) {
      // A real spawn of that prefab must bring its new rules along, too.
      world.postponed.resize(postponed_);
      world.plans.forget();
    }
    world.spawnedEarly.resize(spawnedEarly_);
    if (!dispatcher.tracers.hasAny()) return;
    dispatcher.tracers.leavePreview();
    dispatcher.refreshConcerns();
  }

 private:
  /// What is written through the references of the step or the turn around it is seen inside, too.
  void followEnclosingStep() {
    const Frame* outer = top_;
    while (outer != nullptr && (outer->flags & Frame::open) == 0) outer = outer->parent;
    if (outer == nullptr) return;
    frame_.turn = outer->turn != Frame::Turn{} ? outer->turn : Frame::Turn{outer->holder.slot + 1};
    openStep(frame_);
  }

  WorldData* world_;
  /// It has no parent, so that nothing in the preview reaches the dispatches outside.
  Frame frame_;
  Frame* top_;
  const Frame* idleFrame_;
  Journal* journal_;
  Random dice_;
  std::uint64_t gamesPreviews_;
  std::size_t losses_;
  std::size_t postponed_;
  std::size_t spawnedEarly_;
  double now_;
  double end_;
  std::size_t tables_;
  Subscriptions::Mark listeners_;
  WriteLog::Mark writes_;
  std::optional<HiddenDispatches> hidden_;
};

}  // namespace
}  // namespace detail

void World::runPreview(void (*call)(void* body), void* body) {
  detail::WorldData& world = detail::dataOf(*this);
  if (world.statistics.isSettling()) throw Error("cannot preview inside a modifier, which must change nothing");
  seeWrites(world);
  if (world.top != nullptr) {
    requireRoom(world);
    world.statistics.settle();
  }
  if (world.previews == world.journals.size()) world.journals.emplace_back(world, world.slots);
  detail::FirstException exception;
  std::vector<std::uint32_t> reshaped;
  {
    detail::PreviewScope scope(world);
    exception.attempt([&] { call(body); });
    reshaped = scope.undo();
  }
  if (world.previews == 0 && world.registryBeforePreview)
    noteOlderPrefabs(world, std::exchange(world.registryBeforePreview, std::nullopt).value());
  if (!reshaped.empty()) {
    detail::DeferScope scope(world);
    for (const std::uint32_t slot : reshaped) exception.attempt([&] { runLinkHooks(world, world.handleAt(slot)); });
    scope.leave();
  }
  exception.rethrow();
  world.tidyIfIdle();
}

}  // namespace rondel
