#include <rondel/core/detail/steps.hpp>

#include "lifecycle/state.hpp"

namespace rondel::detail {
namespace {

/// While it lives, the world entity's `update` stands aside, so that each turn of a pass is an outermost dispatch.
class PassScope {
 public:
  explicit PassScope(Frame& update) : state_(&stateOf(*update.world)), update_(&update) {
    if (!isOutermost(update)) return;
    reclaim(*state_);  // The pass may free slots at once, so nothing must linger in them.
    frame_ = {
        .world = state_, .parent = &update, .flags = Frame::hold | Frame::pass, .depth = -1, .level = update.level + 1};
    state_->top = &frame_;
    // Swapping a queue that is empty would only cost the warm one its place.
    if (!state_->backlog.queue.empty()) std::swap(queue_, state_->backlog.queue);
    events_ = std::exchange(state_->events, 0);
  }
  PassScope(const PassScope&) = delete;
  PassScope& operator=(const PassScope&) = delete;
  ~PassScope() {
    if (frame_.world == nullptr) return;
    state_->top = update_;
    if (!queue_.empty()) std::swap(queue_, state_->backlog.queue);
    state_->events = events_;
    state_->pending = Pending::yes;
  }

 private:
  State* state_;
  Frame* update_;
  Frame frame_;
  EventQueue queue_;
  std::int64_t events_ = 0;
};

}  // namespace

void runPass(Frame& frame, const Step* step, void (*pass)(Runtime& world, const Step& self, double dt)) {
  frame.step = step;
  {
    const PassScope scope(frame);
    pass(*frame.world, *step, static_cast<const Update*>(frame.payload)->dt);
  }
  if (frame.flags == 0 && step[1].run != nullptr) step[1].run(frame, step + 1);
}

}  // namespace rondel::detail
