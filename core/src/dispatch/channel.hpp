#pragma once

#include <array>
#include <memory>
#include <rondel/core/detail/walk.hpp>
#include <rondel/core/registry.hpp>

#include "store/paged_array.hpp"

namespace rondel::detail {

/// A `StepTable` with all that it points to.
struct HandlerTable : StepTable {
  /// Where each entity keeps its bits for these handlers, and which bits they are.
  std::size_t columnNumber = 0;
  Column* column = nullptr;
  Mask bits = 0;
  /// Those of them that are passes, which only the world entity has.
  Mask passBits = 0;
  std::vector<Step> byBit;

  /// One for each fusion that is of use. With several, a chain goes to the one that its first step belongs to.
  struct Fusing : StepTable {
    std::vector<FusedStep> parts;
    Mask fusedBits = 0;
    /// A hash table of the chains that have a function of their own. One that lost its place goes to `enterAny`.
    std::array<std::pair<Mask, EnterFunction>, 64> subsets{};
    Mask spread = 1;
    EnterFunction enterAny = nullptr;
    /// For a chain of nothing but strangers.
    EnterFunction enterUnfused = nullptr;

    [[nodiscard]] std::size_t placeOf(Mask due) const { return due * spread >> 58U; }
  };
  std::vector<Fusing> fusings;
  std::array<std::uint8_t, 64> fusingOfBit{};
  /// The one to run chains by: its only fusing, or else itself.
  const StepTable* runner = nullptr;

  [[nodiscard]] Mask bitsOf(std::uint32_t slot) const { return (*column)[slot] & bits; }
};

/// Guests in running order. Most entities have one, which takes no memory beyond this.
struct GuestList {
  struct Several {
    std::vector<Guest*> guests;
    /// How many of them are `gone`. They are taken out when they are half, so that removing many is not quadratic.
    std::size_t gone = 0;
  };

  Guest* only = nullptr;
  std::unique_ptr<Several> several;

  [[nodiscard]] bool empty() const { return only == nullptr && !several; }
  [[nodiscard]] std::span<Guest* const> all() const {
    return several ? std::span<Guest* const>(several->guests) : std::span(&only, only != nullptr ? 1 : 0);
  }
};

/// All that a world keeps about one keyword.
struct Channel {
  Channel() = default;
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  /// Each entity's own guests, and the hearers of all entities.
  PagedArray<GuestList> guests;
  GuestList commonGuests;
  /// How many entities have guests of their own.
  std::size_t hostCount = 0;
  /// Changes whenever the tables or the common guests do.
  std::uint64_t layout = 1;
  /// The handlers of the types that are in use, 64 to a table.
  std::vector<std::unique_ptr<HandlerTable>> tables;
  /// Stands in for the first table while there is none.
  StepTable noTable{.channel = this};
  /// Every registered handler, in running order.
  std::vector<Step> handlers;
  /// Whether any handler or listener has ever been known for it.
  bool isHandled = false;
  /// Whether `Hearing` keeps its hearers, as it does once anyone has asked for one of its chains.
  bool hasStarted = false;
  Audience audience{.guests = &guests.used};

  /// Those who hear it `as` a value of the payload are the guests of a channel apart, which has no keyword. They are
  /// listed there under the entities that the value may be.
  struct ByValue {
    Symbol value{};
    Channel* hearers = nullptr;
    /// Null for an extra value.
    const Field* field = nullptr;
  };
  std::vector<ByValue> byValue;
  /// The way through for an entity that no stat watches, in a dispatch that nobody hears by value. `routeOf` sets it.
  Route ordinary;

  EventInfo info;
  /// The tag of a C++ type that is known to be its payload.
  const TypeTag* payloadTag = nullptr;

  [[nodiscard]] std::span<Guest* const> guestsOf(std::uint32_t slot) const {
    const GuestList* own = guests.peek(slot);
    return own != nullptr ? own->all() : std::span<Guest* const>();
  }
};

/// `runsBefore`, for two of the same priority.
bool winsTie(const Step& a, const Step& b);
/// The running order of one keyword's steps.
inline bool runsBefore(const Step& a, const Step& b) {
  return a.priority != b.priority ? a.priority > b.priority : winsTie(a, b);
}
/// Gives the step at a place in a chain and moves on, or gives null at the end.
const Step* nextStep(ChainPlace& place);

/// False for a listener or a hearer that has been removed, or disconnected through Boost.Signals2.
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
