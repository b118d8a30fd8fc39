#include <rondel/core/detail/steps.hpp>

#include "dispatch/dispatcher.hpp"

namespace rondel::detail {
namespace {

/// While it lives, the world entity's `update` stands aside, so that each turn of a pass is an outermost dispatch.
class PassScope {
 public:
  explicit PassScope(Frame& update) : dispatcher_(update.world->dispatcher), update_(&update) {
    if (!isOutermost(update)) return;
    reclaim(*dispatcher_);  // The pass may free slots at once, so nothing must linger in them.
    frame_ = {.flags = Frame::defers | Frame::pass,
              .depth = -1,
              .level = update.level + 1,
              .world = update.world,
              .parent = &update};
    dispatcher_->world.top = &frame_;
    // Swapping a queue that is empty would only cost the warm one its place.
    if (!dispatcher_->deferred.queue.empty()) {
      std::swap(queue_, dispatcher_->deferred.queue);
      dispatcher_->deferred.queueOutsidePass = &queue_;
    }
    events_ = std::exchange(dispatcher_->world.events, 0);
  }
  PassScope(const PassScope&) = delete;
  PassScope& operator=(const PassScope&) = delete;
  ~PassScope() {
    if (frame_.world == nullptr) return;
    dispatcher_->world.top = update_;
    if (!queue_.empty()) std::swap(queue_, dispatcher_->deferred.queue);
    dispatcher_->deferred.queueOutsidePass = nullptr;
    dispatcher_->world.events = events_;
    dispatcher_->world.pending = Pending::anything;
  }

 private:
  Dispatcher* dispatcher_;
  Frame* update_;
  Frame frame_;
  EventQueue queue_;
  std::int64_t events_ = 0;
};

}  // namespace

void runPass(Frame& frame, void (*pass)(WorldView& world, const Step& self, double dt)) {
  const PassScope scope(frame);
  WorldView& world = *frame.world;
  if (world.dispatcher->searches != 0) endSearches(world);
  pass(world, *frame.step, static_cast<const Update*>(frame.payload)->dt);
  if ((world.top->flags & Frame::wrote) != 0) endStep(*world.top);
  if (world.dispatcher->searches != 0) endSearches(world);
}

}  // namespace rondel::detail
