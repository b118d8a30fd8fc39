// All of core that needs Boost.Signals2.

#include <boost/signals2/dummy_mutex.hpp>
#include <boost/signals2/signal.hpp>
#include <boost/signals2/signal_type.hpp>
#include <rondel/signals.hpp>

#include "lifecycle/state.hpp"

namespace rondel {
namespace detail {
namespace {

namespace signals = boost::signals2;

/// A world is used from one thread at a time, so its signals need no lock.
template <class Signature>
using Signal = typename signals::signal_type<Signature, signals::keywords::mutex_type<signals::dummy_mutex>>::type;

/// Each listener has a signal of its own, as any of the components' handlers may stand between two of them.
class SignalSubscription final : public Subscription {
 public:
  explicit SignalSubscription(const FrameSlot& slot) : connection_(signal_.connect(slot)) {}

  void call(Frame& frame) override { signal_(frame); }
  [[nodiscard]] bool connected() const override { return connection_.connected(); }
  void disconnect() override { connection_.disconnect(); }
  [[nodiscard]] const signals::connection& connection() const { return connection_; }

 private:
  Signal<void(Frame&)> signal_;
  signals::connection connection_;
};

class SignalObservers final : public Observers {
 public:
  explicit SignalObservers(Runtime& world) : world_(&world) {}

  void spawned(Entity entity) override { onSpawn(entity); }
  void destroyed(Entity entity) override { onDestroy(entity); }
  void record(const TraceEntry& entry) override {
    onTrace(entry);
    if (onTrace.empty()) world_->owner->removeTracer(*this);
  }

  Signal<void(Entity)> onSpawn;
  Signal<void(Entity)> onDestroy;
  Signal<void(const TraceEntry&)> onTrace;

 private:
  Runtime* world_;
};

SignalObservers& observersOf(World& world) {
  State& state = stateOf(world);
  if (!state.observers) state.observers = std::make_unique<SignalObservers>(state);
  return static_cast<SignalObservers&>(*state.observers);
}

/// Null for the zero entity.
std::shared_ptr<SignalSubscription> subscribe(Entity entity, Name keyword, TypeGetter payload, const FrameSlot& slot,
                                              HandlerOptions options) {
  if (!entity.alive()) return nullptr;
  State& state = stateOf(entity.world());
  Topic& topic = state.vocabulary.topic(keyword, payload != nullptr ? payload() : nullptr);
  auto subscription = std::make_shared<SignalSubscription>(slot);
  state.listeners.add(entity.handle().slot, topic, subscription, options);
  state.disturb();
  return subscription;
}

}  // namespace

signals::connection connect(Entity entity, Name keyword, TypeGetter payload, const FrameSlot& slot,
                            HandlerOptions options) {
  const auto subscription = subscribe(entity, keyword, payload, slot, options);
  return subscription ? subscription->connection() : signals::connection();
}

}  // namespace detail

Listener Entity::listen(Name keyword, detail::TypeGetter payload, detail::Callback callback,
                        HandlerOptions options) const {
  const auto call = [callback = std::move(callback)](detail::Frame& frame) {
    callback.call(callback.function.get(), frame);
  };
  const auto subscription = detail::subscribe(*this, keyword, payload, call, options);
  return {subscription ? subscription->id : 0};
}

boost::signals2::connection connectionOf(Entity entity, Name keyword, Listener listener) {
  if (!entity.alive()) return {};
  const detail::State& state = detail::stateOf(entity.world());
  const detail::Topic* topic = state.vocabulary.findTopic(keyword);
  const auto subscription = topic != nullptr ? state.listeners.find(entity.handle().slot, *topic, listener) : nullptr;
  return subscription ? static_cast<const detail::SignalSubscription&>(*subscription).connection()
                      : boost::signals2::connection();
}

boost::signals2::connection connectSpawn(World& world, const EntitySlot& slot) {
  return detail::observersOf(world).onSpawn.connect(slot);
}

boost::signals2::connection connectDestroy(World& world, const EntitySlot& slot) {
  return detail::observersOf(world).onDestroy.connect(slot);
}

boost::signals2::connection connectTrace(World& world, const TraceSlot& slot) {
  world.addTracer(detail::observersOf(world));
  return detail::observersOf(world).onTrace.connect(slot);
}

}  // namespace rondel
