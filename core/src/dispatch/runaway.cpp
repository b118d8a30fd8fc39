// The messages that show a runaway's loop.

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>

#include "dispatch/dispatcher.hpp"
#include "format.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t longestLoop = 8;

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

}  // namespace

void throwTooDeep(const WorldView& world) {
  throw RunawayError(formatted("more than {} nested dispatches (the world's maxNesting){}", world.maxNesting,
                               showLoop(world, running(world))));
}

void throwTooMany(const WorldView& world) {
  const Dispatcher& dispatcher = *world.dispatcher;
  std::vector<Activity> activities = running(world);
  if (dispatcher.queued > dispatcher.queuers.size()) {
    activities.clear();
    for (std::size_t back = 1; back <= dispatcher.queuers.size(); ++back) {
      activities.push_back(dispatcher.queuers.at((dispatcher.queued - back) % dispatcher.queuers.size()));
    }
  }
  throw RunawayError(formatted("more than {} events nested or queued under one dispatch (the world's maxEvents){}",
                               world.maxEvents, showLoop(world, activities)));
}

}  // namespace rondel::detail
