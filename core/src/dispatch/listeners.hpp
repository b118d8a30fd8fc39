#pragma once

#include <memory>
#include <rondel/core/event_list.hpp>
#include <unordered_map>
#include <vector>

#include "store/vocabulary.hpp"

namespace rondel::detail {

/// One listener, as a step that can stand in a chain. Only signals.cpp knows the Signals2 slot behind it.
struct Subscription {
  Subscription() = default;
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
  virtual ~Subscription() = default;

  virtual void call(Frame& frame) = 0;
  [[nodiscard]] virtual bool connected() const = 0;
  virtual void disconnect() = 0;

  Step step;
  std::uint64_t id = 0;
};

/// The listeners of one entity for one keyword, in running order. A dispatch holds on to the list that it began with.
using SubscriptionList = std::shared_ptr<std::vector<std::shared_ptr<Subscription>>>;

/// The listeners of all entities. One that has none is not in here.
class Listeners {
 public:
  explicit Listeners(Runtime& world) : world_(&world) {}

  /// Null if there are none. Some may have been disconnected through Signals2.
  [[nodiscard]] SubscriptionList of(std::uint32_t slot, const Channel& channel) const;
  [[nodiscard]] std::shared_ptr<Subscription> find(std::uint32_t slot, const Channel& channel, Listener listener) const;

  void add(std::uint32_t slot, Channel& channel, std::shared_ptr<Subscription> subscription, HandlerOptions options);
  /// Forgets those that are no longer connected.
  void prune(std::uint32_t slot, Channel& channel);
  /// Disconnects all of an entity's.
  void removeAll(std::uint32_t slot);
  /// The slots that have any, in order.
  [[nodiscard]] std::vector<std::uint32_t> slots() const;

 private:
  struct Group {
    Channel* channel = nullptr;
    SubscriptionList list;
  };

  Runtime* world_;
  std::unordered_map<std::uint32_t, std::vector<Group>> groups_;
  std::uint64_t lastId_ = 0;
};

/// Whether a listener runs before a component's step, which may be the end of its chain.
inline bool runsFirst(const Subscription& listener, const Step* step) {
  return step == nullptr || step->run == nullptr || listener.step.priority > step->priority;
}

}  // namespace rondel::detail
