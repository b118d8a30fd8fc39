// The messages that show a runaway's loop.

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"
#include "lifecycle/state.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t longestLoop = 8;

/// Innermost first.
std::vector<Activity> running(const State& state) {
  std::vector<Activity> activities;
  for (const Frame* frame = state.top; frame != nullptr; frame = frame->parent) {
    if ((frame->flags & Frame::hold) == 0) {
      activities.push_back({frame->self, topicOf(*frame->step).info.keyword, frame->step->component});
    } else if (frame->self) {
      activities.push_back({.entity = frame->self});
    }
  }
  return activities;
}

/// One round of the loop, in the order in which it runs.
std::string showLoop(const State& state, std::vector<Activity> latestFirst) {
  latestFirst.resize(std::min(latestFirst.size(), longestLoop));
  if (latestFirst.empty()) return {};
  latestFirst.erase(std::find(latestFirst.begin() + 1, latestFirst.end(), latestFirst.front()), latestFirst.end());
  std::string text = ". The loop:";
  for (auto activity = latestFirst.rbegin(); activity != latestFirst.rend(); ++activity) {
    const std::string entity = state.label(activity->entity);
    text += activity->keyword.empty() ? formatted("\n  a spawn, attach, remove or destroy of {}", entity)
                                      : formatted("\n  {} on {}, handled by {}", quote(activity->keyword.view()),
                                                  entity, activity->component.view());
  }
  return text;
}

}  // namespace

void throwTooDeep(const Runtime& world) {
  const State& state = stateOf(world);
  throw RunawayError(formatted("more than {} nested dispatches (the world's maxNesting){}", state.options.maxNesting,
                               showLoop(state, running(state))));
}

void throwTooMany(const Runtime& world) {
  const State& state = stateOf(world);
  const Backlog& backlog = state.backlog;
  std::vector<Activity> activities = running(state);
  if (backlog.queued > backlog.queuers.size()) {
    activities.clear();
    for (std::size_t back = 1; back <= backlog.queuers.size(); ++back) {
      activities.push_back(backlog.queuers.at((backlog.queued - back) % backlog.queuers.size()));
    }
  }
  throw RunawayError(formatted("more than {} events nested or queued under one dispatch (the world's maxEvents){}",
                               state.options.maxEvents, showLoop(state, activities)));
}

}  // namespace rondel::detail
