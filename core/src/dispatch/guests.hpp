#pragma once

#include <functional>
#include <map>
#include <rondel/core/entity.hpp>

#include "dispatch/channels.hpp"
#include "store/pool.hpp"

namespace rondel::detail {

class Hearing;

inline bool inOrder(const Step* a, const Step* b) { return runsBefore(*a, *b); }

/// The listeners, the hearers and the moved handlers of one world. A dispatch notes its guests as it starts, so what is
/// taken out here is freed only by `freeRemoved`, when none is running.
class Guests {
 public:
  Guests(WorldView& world, Channels& channels, Hearing& hearing)
      : world_(&world), channels_(&channels), hearing_(&hearing), farListeners_(&channels.addList()) {}

  ListenerStep& addListener(std::uint32_t slot, Channel& channel, ListenerPtr listener, HandlerOptions options);
  /// Null if the entity has none that is connected.
  [[nodiscard]] ListenerStep* findListener(std::uint32_t slot, const Channel& channel, Listener token) const;
  /// Its guests are each entity's listeners that hear others, for any keyword.
  [[nodiscard]] const Channel& farListeners() const { return *farListeners_; }
  /// These two may run the user's destructors, so they need a `DeferScope`.
  void removeListener(std::uint32_t slot, ListenerStep& listener);
  void removeListeners(std::uint32_t slot);
  /// The slots of the entities that have guests of their own, in order.
  [[nodiscard]] std::vector<std::uint32_t> hosts() const;
  /// The concerns that its guests give an entity.
  [[nodiscard]] SlotWord concernsOf(std::uint32_t slot) const;
  /// Those of the hearers of all entities.
  [[nodiscard]] SlotWord commonConcerns() const;

  /// Puts a copy of the hearer into the chain of the entity in that slot, unless it is common to all.
  void addHearer(std::uint32_t slot, const Hearer& hearer);
  /// The one that stands where this would, or null.
  [[nodiscard]] Hearer* findHearer(std::uint32_t slot, const Hearer& like) const;
  void removeHearer(std::uint32_t slot, Hearer& hearer);
  /// Calls `keep(hearer)` for each, and removes those for which it returns false.
  void filterHearers(const std::function<bool(Hearer&)>& keep);
  [[nodiscard]] std::size_t hearerCount() const { return hearerCount_; }

  /// Moves the handlers of a component that is there, in place of any earlier moves. Null moves none.
  void setPriorities(Storage& storage, std::uint32_t slot, SharedPriorities priorities);
  /// Only takes the moved ones out, as when the component is about to go. Its bits stay as they are.
  void dropPriorities(Storage& storage, std::uint32_t slot);

  /// Where a preview began. Until `rollBack`, the listeners from before it are neither heard nor removed.
  struct Mark {
    std::size_t hearerChanges = 0;
    std::size_t addedListeners = 0;
    std::uint64_t firstInside = 0;
  };
  [[nodiscard]] Mark beginPreview();
  /// Removes the listeners that were added since. It needs the families and the births as the preview has left them.
  void removeListenersSince(const Mark& mark);
  /// Brings back the very hearers that there were, as a running dispatch may still come to them.
  void rollBack(const Mark& mark);
  /// Whether it is a listener from outside the running preview, or a hearer for one.
  [[nodiscard]] bool isFromOutside(const Step& step) const;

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

  struct HearerChange {
    std::uint32_t slot = 0;
    Hearer* hearer = nullptr;
    bool wasAdded = false;
  };

  void insertHearer(std::uint32_t slot, Hearer& hearer);
  void insert(std::uint32_t slot, Guest& guest);
  /// Takes out those that are gone, and `also`.
  void compact(std::uint32_t slot, Channel& channel, GuestList& list, const Guest* also = nullptr);
  void markGone(std::uint32_t slot, ListenerStep& listener);
  void markGone(Hearer& hearer);
  /// For a guest that has just been marked as gone.
  void countGone(std::uint32_t slot, const Guest& guest);
  [[nodiscard]] Channel& homeOf(const Guest& guest) const;
  [[nodiscard]] GuestList& listOf(std::uint32_t slot, const Guest& guest) const;
  void disconnectFrom(std::size_t first);

  WorldView* world_;
  Channels* channels_;
  Hearing* hearing_;
  Channel* farListeners_;
  StorageView listenerStorage_{{}, 0, "listener"};
  /// By page, the keywords for which one of its entities has had a guest since the last `prune`.
  std::vector<std::vector<Channel*>> channelsOnPage_;
  std::map<std::pair<const HandlerInfo*, int>, MovedHandler> moved_;
  std::size_t pruneAt_ = 64;
  /// Listeners whose function is still to be destroyed, and guests that no list holds any more.
  std::vector<ListenerStep*> removed_;
  std::vector<Guest*> unlinked_;
  Pool<Hearer> hearers_;
  std::size_t hearerCount_ = 0;
  /// Short lists that were emptied, so that items and effects come and go with no allocation.
  std::vector<std::unique_ptr<GuestList::Several>> spareLists_;
  std::uint64_t listenersSoFar_ = 0;
  /// While previews run: what they have done, and the least id of a listener that the innermost has added.
  std::vector<HearerChange> hearerChanges_;
  std::vector<std::pair<std::uint32_t, ListenerStep*>> addedListeners_;
  std::uint64_t firstInside_ = 0;
};

}  // namespace rondel::detail
