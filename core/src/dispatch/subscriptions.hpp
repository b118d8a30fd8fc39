#pragma once

#include <rondel/core/entity.hpp>

#include "dispatch/channels.hpp"
#include "store/family.hpp"

namespace rondel::detail {

/// Keeps a `Subscriber` in the chain of each entity that a listener or a handler hears, unless a bit stands for that.
/// They follow from the components, the listeners and the families, and so are no state.
///
/// It also owns the listeners. A dispatch copies its chain as it starts, so one that is removed is freed only by
/// `freeRemoved`, when none is running.
class Subscriptions {
 public:
  Subscriptions(WorldView& world, const Slots& slots, Family& family, Channels& channels, Tables& tables,
                const MovedPriorities& priorities)
      : world_(&world),
        slots_(&slots),
        family_(&family),
        channels_(&channels),
        priorities_(&priorities),
        listeners_(tables.named("$listeners"), channels.slab) {}

  /// Gives the step at a place in a chain and moves on. It is null at the end.
  Subscriber next(ChainPlace& place) const;

  // subscriptions.cpp

  /// Must come before anything reads a keyword's chains or its audience.
  void start(Channel& channel) {
    if (!channel.hasStarted) startNow(channel);
  }
  /// For when the store's types have changed. If some are defined anew, `rebuild` must follow.
  void learn(bool redefines);
  /// Subscribes a component's handlers, or ends that. It must be there for both, with the same priorities.
  void change(std::uint32_t holder, const Storage& storage, bool adds) {
    if (storage.subscribes || priorities_->slots().has(holder)) changeAll(holder, storage, adds);
  }
  /// For when a subject has come within one of a holder's scopes, or is about to leave it.
  void relate(std::uint32_t holder, const Storage& storage, Scope scope, std::uint32_t subject, bool adds);
  void relateListeners(std::uint32_t holder, Scope scope, std::uint32_t subject, bool adds);

  /// While this stays the same in one world, the lists in its snapshots are right.
  [[nodiscard]] std::uint64_t version() const { return listenerVersion_ + starts_; }
  /// Makes all the lists anew, with these listeners. It does not look at what they held.
  void rebuild(std::span<ListenerStep* const> listeners);
  void trim();
  void validate() const;

  // listeners.cpp

  /// Both need an entity that lives. The second gives null if it has no such listener that is connected.
  ListenerStep* addListener(Entity entity, Name keyword, TypeGetter payload, ListenerPtr listener,
                            HandlerOptions options);
  [[nodiscard]] ListenerStep* findListener(Entity entity, Name keyword, Listener token) const;
  /// By their entity's slot.
  [[nodiscard]] std::vector<ListenerStep*> listeners() const;
  [[nodiscard]] bool hasListeners(std::uint32_t slot) const { return listeners_.rows.used.has(slot); }
  /// Lets a listener that hears others have its turn even if the subject has been destroyed by then.
  void letOutlastSubject(ListenerStep& listener) const { listener.storage = &outlastingStorage_; }
  [[nodiscard]] bool outlastsSubject(const Step& step) const { return step.storage == &outlastingStorage_; }
  void removeListener(ListenerStep& listener);
  /// It may run the user's destructors, so it needs a `DeferScope`.
  void removeListeners(std::uint32_t slot);
  [[nodiscard]] bool hasRemoved() const { return !removed_.empty(); }
  /// It runs the user's destructors, so it needs a `DeferScope`, which must be the only frame.
  void freeRemoved();
  /// For the end of the world. It leaves the chains as they are.
  void freeAll();

  /// Where a preview began. Until it ends, the listeners from before it are neither heard nor removed.
  struct Mark {
    std::size_t added = 0;
    std::uint64_t firstInside = 0;
    std::uint64_t listenerVersion = 0;
    std::uint64_t starts = 0;
  };
  [[nodiscard]] Mark beginPreview() {
    return {addedInPreviews_.size(), std::exchange(firstInside_, lastId_ + 1), listenerVersion_, starts_};
  }
  /// After the tables have been put back.
  void endPreview(const Mark& mark);
  [[nodiscard]] bool isFromOutside(const Step& step) const {
    return step.handler == nullptr && static_cast<const ListenerStep&>(step).id < firstInside_;
  }

 private:
  static ListenerStep& listenerOf(const Subscriber& subscriber) {
    return const_cast<ListenerStep&>(static_cast<const ListenerStep&>(*subscriber.step));
  }
  static Subscriber subscriberOf(const ListenerStep& listener) {
    return {&listener, listener.holder, listener.priority};
  }
  /// Calls `visit(host)` for each slot under which a holder's step is listed.
  template <class Visit>
  void forHosts(std::uint32_t holder, Scope scope, Visit visit) const {
    if (scope == Scope::any) return visit(0);
    family_->forScope(holder, scope, visit);
  }

  void startNow(Channel& channel);
  [[nodiscard]] std::optional<Subscriber> subscriberOf(std::uint32_t holder, const HandlerStep& step) const;
  void changeAll(std::uint32_t holder, const Storage& storage, bool adds);
  void change(std::uint32_t holder, const HandlerStep& step, bool adds);
  /// In its entity's own list of listeners, and in all the chains that it hears.
  void change(const ListenerStep& listener, bool adds);
  void change(SubscriberLists& lists, std::uint32_t host, const Subscriber& subscriber, bool adds);
  /// In the chains of all that it hears.
  void change(SubscriberLists& lists, const Subscriber& subscriber, bool adds);
  [[nodiscard]] std::uint32_t placeAmongListeners(std::uint32_t slot, std::uint64_t id) const;
  void retire(ListenerStep& listener);
  void disconnectFrom(std::size_t first);

  WorldView* world_;
  const Slots* slots_;
  Family* family_;
  Channels* channels_;
  const MovedPriorities* priorities_;
  /// How often handlers have been subscribed for entities that had them already.
  std::uint64_t starts_ = 0;

  /// Each entity's listeners, for any keyword, by their ids.
  SubscriberLists listeners_;
  StorageView listenerStorage_{{}, 0, "listener"};
  StorageView outlastingStorage_{{}, 0, "listener"};
  std::uint64_t lastId_ = 0;
  std::uint64_t listenerChanges_ = 0;
  std::uint64_t listenerVersion_ = 0;
  /// How many more may be added before it looks for those that Boost has disconnected.
  std::size_t addsUntilSweep_ = 16;
  std::vector<ListenerStep*> removed_;
  std::vector<ListenerStep*> addedInPreviews_;
  /// The least id that a listener from the running preview can have.
  std::uint64_t firstInside_ = 0;
};

}  // namespace rondel::detail
