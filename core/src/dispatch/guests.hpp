#pragma once

#include <map>
#include <rondel/core/entity.hpp>

#include "dispatch/channels.hpp"

namespace rondel::detail {

/// The listeners and the moved handlers of one world. A dispatch notes its guests as it starts, so what is taken out
/// here is freed only by `freeRemoved`, when none is running.
class Guests {
 public:
  Guests(WorldView& world, Channels& channels) : world_(&world), channels_(&channels) {}

  /// With `Scope::any`, `slot` is the world entity's.
  ListenerStep& addListener(std::uint32_t slot, Channel& channel, ListenerPtr listener, HandlerOptions options);
  /// Null if the entity has none that is connected.
  [[nodiscard]] static ListenerStep* findListener(std::uint32_t slot, const Channel& channel, Listener token);
  /// These two may run the user's destructors, so they need a `DeferScope`.
  void removeListener(std::uint32_t slot, ListenerStep& listener);
  void removeListeners(std::uint32_t slot);
  /// The slots of the entities that have guests of their own, in order.
  [[nodiscard]] std::vector<std::uint32_t> hosts() const;
  /// The concerns that its guests give an entity.
  [[nodiscard]] SlotWord concernsOf(std::uint32_t slot) const;
  /// Those of the listeners that hear all entities.
  [[nodiscard]] SlotWord commonConcerns() const;

  /// Moves the handlers of a component that is there, in place of any earlier moves. Null moves none.
  void setPriorities(Storage& storage, std::uint32_t slot, SharedPriorities priorities);
  /// Only takes the moved ones out, as when the component is about to go. Its bits stay as they are.
  void dropPriorities(Storage& storage, std::uint32_t slot);

  [[nodiscard]] bool hasRemoved() const { return !removed_.empty() || !unlinked_.empty() || moved_.size() > pruneAt_; }
  /// It runs the user's destructors, so it needs a `DeferScope`, which must be the only frame.
  void freeRemoved();
  /// Frees the moved handlers that no entity has, and pages that hold no guest. No dispatch may be running.
  void prune();

  void validate() const;

 private:
  /// Entities that move a handler to the same priority share one of these.
  struct MovedHandler : Guest {
    std::size_t users = 0;
  };

  void insert(std::uint32_t slot, Guest& guest);
  /// Takes out those that are gone, and `also`.
  void compact(std::uint32_t slot, Channel& channel, GuestList& list, const Guest* also = nullptr);
  void markGone(ListenerStep& listener);
  void disconnectFrom(std::size_t first);

  WorldView* world_;
  Channels* channels_;
  StorageView listenerStorage_{{}, 0, "listener"};
  /// By page, the keywords for which one of its entities has had a guest since the last `prune`.
  std::vector<std::vector<Channel*>> channelsOnPage_;
  std::map<std::pair<const HandlerInfo*, int>, MovedHandler> moved_;
  std::size_t pruneAt_ = 64;
  /// Listeners whose function is still to be destroyed, and those that no list holds any more.
  std::vector<ListenerStep*> removed_;
  std::vector<ListenerStep*> unlinked_;
  std::uint64_t listenersSoFar_ = 0;
};

}  // namespace rondel::detail
