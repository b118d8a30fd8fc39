#include "dispatch/tracers.hpp"

#include <algorithm>
#include <rondel/core/detail/first_exception.hpp>

namespace rondel::detail {

void Tracers::add(Tracer& tracer) {
  if (std::ranges::count(watchers_, &tracer, &Watcher::tracer) == 0)
    watchers_.push_back({.tracer = &tracer, .previews = world_->previews});
}

void Tracers::remove(const Tracer& tracer) {
  std::erase_if(watchers_, [&](const Watcher& watcher) { return watcher.tracer == &tracer; });
}

void Tracers::leavePreview() {
  for (Watcher& watcher : watchers_) watcher.previews = std::min(watcher.previews, world_->previews);
}

void Tracers::narrow(const Tracer& tracer, Interest interest) {
  const auto found = std::ranges::find(watchers_, &tracer, &Watcher::tracer);
  if (found != watchers_.end()) found->interest = std::move(interest);
}

Mask Tracers::interestIn(std::uint32_t page, Name keyword) const {
  Mask mask = 0;
  for (const Watcher& watcher : watchers_) mask |= watcher.interest ? watcher.interest(page, keyword) : fullPage;
  return mask;
}

void Tracers::followWrites(const Tracer& tracer, WriteFollower follower) {
  const auto found = std::ranges::find(watchers_, &tracer, &Watcher::tracer);
  if (found != watchers_.end()) found->follower = std::move(follower);
}

bool Tracers::anyFollowsWrites() const {
  return std::ranges::any_of(watchers_, [&](const Watcher& watcher) { return watcher.follower && hears(watcher); });
}

void Tracers::tellOfWrite(Handle entity) const {
  for (const Watcher& watcher : watchers_) {
    if (watcher.follower && hears(watcher)) watcher.follower(entity);
  }
}

void Tracers::tell(TraceEntry entry) const {
  entry.number = ++told_;
  FirstException exception;
  ++telling_;
  exception.attempt([&] {
    // By index, as a tracer may remove itself.
    for (std::size_t index = watchers_.size(); index-- > 0;) {
      if (index < watchers_.size() && hears(watchers_[index])) watchers_[index].tracer->record(entry);
    }
  });
  --telling_;
  exception.rethrow();
}

bool Tracers::gameIsCalling() const {
  for (const Frame* frame = world_->top; frame != nullptr; frame = frame->parent) {
    if (frame->subject) return false;
  }
  return ownWork_ == 0;
}

}  // namespace rondel::detail
