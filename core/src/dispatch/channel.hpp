#pragma once

#include <array>
#include <memory>
#include <rondel/core/detail/walk.hpp>
#include <rondel/core/registry.hpp>

#include "dispatch/subscriber_lists.hpp"

namespace rondel::detail {

class Slots;

/// A `StepTable` with all that it points to.
struct HandlerTable : StepTable {
  /// Where each entity keeps its bits for these handlers, and which bits they are.
  std::size_t columnNumber = 0;
  Column* column = nullptr;
  Mask bits = 0;
  /// Those of them that are passes, which only the world entity has, and those that count periods.
  Mask passBits = 0;
  Mask periodBits = 0;
  std::vector<Step> byBit;

  /// One for each fusion that is of use. With several, a chain goes to the one that its first step belongs to.
  struct Fusing : StepTable {
    std::vector<FusedStep> parts;
    Mask fusedBits = 0;
    /// A hash table of the chains that have a function of their own. One that lost its place goes to `enterAny`.
    std::array<std::pair<Mask, EnterFunction>, 64> subsets{};
    Mask spread = 1;
    EnterFunction enterAny = nullptr;
    /// For a chain of nothing but unfused handlers.
    EnterFunction enterUnfused = nullptr;

    [[nodiscard]] std::size_t placeOf(Mask due) const { return due * spread >> 58U; }
  };
  std::vector<Fusing> fusings;
  std::array<std::uint8_t, 64> fusingOfBit{};
  /// The one to run chains by: its only fusing, or else itself.
  const StepTable* runner = nullptr;

  [[nodiscard]] Mask bitsOf(std::uint32_t slot) const { return (*column)[slot] & bits; }
};

/// A component's handler, as one world keeps it.
struct HandlerStep : Step {
  /// Its bit in its keyword's table, or 0.
  Mask bit = 0;
  /// Whether that table was full when its type came into use, so that each holder subscribes it instead.
  bool overflows = false;
  /// The lists in which it is subscribed.
  SubscriberLists* lists = nullptr;
};

/// All that a world keeps about one keyword.
struct Channel {
  Channel(WorldView& owner, TableName name, Slab<Subscriber>& slab)
      : world(&owner), subscribers(name / 0, slab), common(name / 1, slab) {}

  WorldView* world;
  /// Each entity's own, and at slot 0 of the second, those who hear all entities.
  SubscriberLists subscribers;
  SubscriberLists common;
  /// Those who hear it `as` a value of the payload are listed under the entities that the value may be.
  struct ByValue {
    Symbol value{};
    /// Null for an extra value.
    const Field* field = nullptr;
    std::unique_ptr<SubscriberLists> lists{};
  };
  std::vector<ByValue> byValue;
  /// Whether any of these has ever had a subscriber.
  bool hasSubscribers = false;
  /// Whether its handlers that hear others are subscribed, as they are once anyone has asked for one of its chains. So
  /// the effects of a game that has no turns pay nothing for `turnEnded`.
  bool hasStarted = false;
  /// Whether any handler or listener has ever been known for it.
  bool isHandled = false;

  /// Up to 64 handlers of the types that are in use. It is never null.
  std::unique_ptr<HandlerTable> table;
  /// The bits of the last entity whose chain had subscribers, as a guess at those of the next.
  Mask lastBits = 0;
  /// Changes whenever the table does.
  std::uint64_t layout = 1;
  /// Every registered handler, in running order.
  std::vector<HandlerStep*> handlers;
  Audience audience{.subscribed = &subscribers.rows.used, .common = &common.rows.used};

  EventInfo info;
  /// The tag of a C++ type that is known to be its payload.
  const TypeTag* payloadTag = nullptr;
};

/// Whether its events are last words, as those of `died` are. A null channel is one that the world does not know.
inline bool tellsOfDeath(const Channel* channel) {
  return channel != nullptr && channel->info.payload && channel->info.payload->outlivesSubject;
}

/// A subscriber in one chain, with the slot under which it is listed.
struct Link : Subscriber {
  std::uint32_t host = 0;
};

/// `runsBefore`, for two steps of one priority that are of the same kind.
RONDEL_NOINLINE bool winsTie(const Slots& slots, Subscriber a, Subscriber b);

/// The one running order of a keyword's steps. Among equal priorities come an entity's own handlers, then its own
/// listeners, and then those that hear it.
RONDEL_INLINE bool runsBefore(const Slots& slots, const Subscriber& a, const Subscriber& b) {
  if (a.priority != b.priority) return a.priority > b.priority;
  enum Kind : std::uint8_t { handler, listener, hearer };
  const auto kindOf = [](const Step& step) {
    return step.hearsOthers ? hearer : step.handler == nullptr ? listener : handler;
  };
  return kindOf(*a.step) != kindOf(*b.step) ? kindOf(*a.step) < kindOf(*b.step) : winsTie(slots, a, b);
}

/// False for a listener that has been removed, or disconnected through Boost.Signals2.
bool isConnected(const Step& step);

/// Only signals.cpp knows the Boost types behind it.
struct Connection {
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  [[nodiscard]] virtual bool connected() const = 0;
  virtual void disconnect() = 0;
};

}  // namespace rondel::detail
