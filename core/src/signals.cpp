// All of core that needs Boost.Signals2.

#include <boost/signals2/dummy_mutex.hpp>
#include <boost/signals2/signal.hpp>
#include <boost/signals2/signal_type.hpp>
#include <rondel/signals.hpp>

#include "lifecycle/world_data.hpp"

namespace rondel {
namespace detail {
namespace {

namespace signals = boost::signals2;

/// A world is used from one thread at a time, so its signals need no lock.
template <class Signature>
using Signal = typename signals::signal_type<Signature, signals::keywords::mutex_type<signals::dummy_mutex>>::type;

/// A signal for one listener alone, as any of the components' handlers may stand between two of them.
class SignalConnection final : public Connection {
 public:
  explicit SignalConnection(const FrameSlot& slot) : connection(signal.connect(slot)) {}

  [[nodiscard]] bool connected() const override { return connection.connected(); }
  void disconnect() override { connection.disconnect(); }

  Signal<void(Frame&)> signal;
  signals::connection connection;
};

void callThroughSignal(void* step, void* /*payload*/, Frame& frame) {
  auto& listener = *static_cast<ListenerStep*>(static_cast<Step*>(step));
  auto& link = static_cast<SignalConnection&>(*listener.connection);
  link.signal(frame);
  if (!link.connected()) frame.world->dispatcher->subscriptions.removeListener(listener);
}

/// From now on the listener is `slot`, called by Boost.
signals::connection connectTo(ListenerStep& listener, const FrameSlot& slot) {
  auto* link = new SignalConnection(slot);
  listener.connection = link;
  listener.run = &callThroughSignal;
  return link->connection;
}

/// A slot for a listener that was there before its connection. When Boost lets go of it, the listener goes too.
class ExistingListener {
 public:
  ExistingListener(Entity holder, ListenerStep& listener)
      : world_(&dataOf(holder.world())), listener_(&listener), run_(listener.run) {}
  ExistingListener(const ExistingListener&) = delete;
  ExistingListener& operator=(const ExistingListener&) = delete;
  ~ExistingListener() {
    if (listener_->connection != nullptr && !listener_->gone) world_->dispatch.subscriptions.removeListener(*listener_);
  }

  void call(Frame& frame) const { run_(static_cast<Step*>(listener_), frame.payload, frame); }

 private:
  WorldData* world_;
  ListenerStep* listener_;
  StepFunction run_;
};

class SignalObservers final : public Observers {
 public:
  explicit SignalObservers(WorldView& world) : world_(&world) {}

  void spawned(Entity entity) override {
    if (!onSpawn.empty()) requireRoom(*world_);
    if (world_->previews == 0) onSpawn(entity);
  }
  void destroyed(Entity entity) override {
    if (world_->previews == 0) onDestroy(entity);
  }
  void restored(const std::vector<Entity>& arrivals) override { onRestore(arrivals); }
  [[nodiscard]] bool hearsRestores() const override { return !onRestore.empty(); }
  [[nodiscard]] bool hearsDestroys() const override { return !onDestroy.empty(); }
  void record(const TraceEntry& entry) override {
    onTrace(entry);
    if (onTrace.empty()) world_->owner->removeTracer(*this);
  }

  Signal<void(Entity)> onSpawn;
  Signal<void(Entity)> onDestroy;
  Signal<void(const std::vector<Entity>&)> onRestore;
  Signal<void(const TraceEntry&)> onTrace;

 private:
  WorldView* world_;
};

SignalObservers& observersOf(World& world) {
  WorldData& data = dataOf(world);
  if (!data.observers) data.observers = std::make_unique<SignalObservers>(data);
  data.dispatch.addConcerns(Concern::lifetime);
  return static_cast<SignalObservers&>(*data.observers);
}

}  // namespace

signals::connection connect(Entity entity, Name keyword, TypeGetter payload, const FrameSlot& slot,
                            HandlerOptions options) {
  if (!entity.alive()) return {};
  ListenerStep* listener = dataOf(entity.world())
                               .dispatch.subscriptions.addListener(
                                   entity, keyword, payload, makeListener<void>([](Event<>& /*event*/) {}), options);
  signals::connection connection = connectTo(*listener, slot);
  dataOf(entity.world()).tidyIfIdle();
  return connection;
}

}  // namespace detail

boost::signals2::connection connectionOf(Entity entity, Name keyword, Listener listener) {
  detail::ListenerStep* step =
      entity.alive() ? detail::dataOf(entity.world()).dispatch.subscriptions.findListener(entity, keyword, listener)
                     : nullptr;
  if (step == nullptr) return {};
  if (step->connection != nullptr) return static_cast<detail::SignalConnection*>(step->connection)->connection;
  const auto existing = std::make_shared<detail::ExistingListener>(entity, *step);
  return detail::connectTo(*step, [existing](detail::Frame& frame) { existing->call(frame); });
}

boost::signals2::connection connectSpawn(World& world, const EntitySlot& slot) {
  return detail::observersOf(world).onSpawn.connect(slot);
}

boost::signals2::connection connectDestroy(World& world, const EntitySlot& slot) {
  return detail::observersOf(world).onDestroy.connect(slot);
}

boost::signals2::connection connectRestore(World& world,
                                           const boost::signals2::slot<void(const std::vector<Entity>&)>& slot) {
  return detail::observersOf(world).onRestore.connect(slot);
}

boost::signals2::connection connectTrace(World& world, const TraceSlot& slot) {
  world.addTracer(detail::observersOf(world));
  return detail::observersOf(world).onTrace.connect(slot);
}

}  // namespace rondel
