// What happens past a world's limits: a message that shows the loop is thrown, or goes to `onError`.

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <utility>

#include "dispatch/dispatcher.hpp"
#include "format.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t longestLoop = 8;
constexpr std::uint64_t mostLongRunaways = 8;

/// Innermost first.
std::vector<Activity> running(const WorldView& world) {
  std::vector<Activity> activities;
  for (const Frame* frame = world.top; frame != nullptr; frame = frame->parent) {
    if ((frame->flags & Frame::defers) == 0) {
      activities.push_back({frame->subject, frame->step->channel->info.keyword, frame->step->storage->name});
    } else if (frame->subject) {
      activities.push_back({.entity = frame->subject});
    }
  }
  return activities;
}

/// One round of the loop, in the order in which it runs.
std::string showLoop(const WorldView& world, std::vector<Activity> latestFirst) {
  latestFirst.resize(std::min(latestFirst.size(), longestLoop));
  if (latestFirst.empty()) return {};
  latestFirst.erase(std::find(latestFirst.begin() + 1, latestFirst.end(), latestFirst.front()), latestFirst.end());
  std::string text = ". The loop:";
  for (auto activity = latestFirst.rbegin(); activity != latestFirst.rend(); ++activity) {
    const std::string entity = world.dispatcher->slots.label(activity->entity);
    text += activity->keyword.empty() ? formatted("\n  a spawn, attach, remove or destroy of {}", entity)
                                      : formatted("\n  {} on {}, handled by {}", quote(activity->keyword.view()),
                                                  entity, activity->component.view());
  }
  return text;
}

RunawayError tooDeep(const WorldView& world) {
  return RunawayError(formatted("more than {} nested dispatches (the world's maxNesting){}", world.maxNesting,
                                showLoop(world, running(world))));
}

RunawayError tooMany(const WorldView& world) {
  const Dispatcher& dispatcher = *world.dispatcher;
  std::vector<Activity> activities = running(world);
  if (dispatcher.queued > dispatcher.queuers.size()) {
    activities.clear();
    for (std::size_t back = 1; back <= dispatcher.queuers.size(); ++back) {
      activities.push_back(dispatcher.queuers.at((dispatcher.queued - back) % dispatcher.queuers.size()));
    }
  }
  return RunawayError(formatted("more than {} events nested or queued under one dispatch (the world's maxEvents){}",
                                world.maxEvents, showLoop(world, activities)));
}

/// One loop must not keep the rest of the chain from its events, as a unit would then never die. But the call must end.
bool startsAfresh(Dispatcher& dispatcher) {
  constexpr int mostFreshStarts = 8;
  if (dispatcher.counts.freshStarts == mostFreshStarts) return false;
  ++dispatcher.counts.freshStarts;
  return true;
}

const Step* outermostStep(const WorldView& world) {
  static const Step none;
  const Step* step = &none;
  for (const Frame* frame = world.top; frame != nullptr && (frame->flags & Frame::pass) == 0; frame = frame->parent)
    step = frame->step != nullptr ? frame->step : step;
  return step;
}

}  // namespace

void FirstException::keep() noexcept {
  if (!first_) first_ = std::current_exception();
}

ChainErrors::ChainErrors(const WorldView& world) : world_(&world), earlierRunaways_(world.dispatcher->longRunaways) {}

void ChainErrors::giveUpOnRunaways() const {
  if (world_->dispatcher->hasRunAway() || world_->dispatcher->longRunaways - earlierRunaways_ >= mostLongRunaways)
    rethrow();
}

void throwTooDeep(const WorldView& world) {
  world.dispatcher->counts.threwTooDeep = true;
  throw tooDeep(world);
}

void refuseTooDeep(WorldView& world) {
  Dispatcher& dispatcher = *world.dispatcher;
  if (!dispatcher.onError) throwTooDeep(world);
  world.pending = Pending::anything;
  if (!std::exchange(dispatcher.counts.wasTooDeep, true)) dispatcher.onError(tooDeep(world));
}

bool allowsMoreEvents(WorldView& world) {
  Dispatcher& dispatcher = *world.dispatcher;
  if (!dispatcher.onError) throw tooMany(world);
  world.pending = Pending::anything;
  const Step*& runaway = dispatcher.counts.runaway;
  if (runaway == nullptr) {
    runaway = outermostStep(world);
    dispatcher.onError(tooMany(world));
  }
  if (runaway == outermostStep(world) || !startsAfresh(dispatcher)) return false;
  runaway = nullptr;
  world.events = 0;
  return true;
}

void reportOrRethrow(WorldView& world) {
  Dispatcher& dispatcher = *world.dispatcher;
  if (!dispatcher.onError) throw;
  if (world.work > world.maxWork && startsAfresh(dispatcher)) world.work = 0;
  try {
    throw;
  } catch (const Error& error) {
    dispatcher.onError(error);
  }
}

}  // namespace rondel::detail
