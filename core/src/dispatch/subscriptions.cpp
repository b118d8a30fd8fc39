#include "dispatch/subscriptions.hpp"

#include <algorithm>
#include <tuple>

#include "dispatch/dispatcher.hpp"
#include "store/invariant.hpp"

namespace rondel::detail {

bool winsTie(const Slots& slots, Subscriber a, Subscriber b) {
  const auto rank = [&](const Subscriber& one) {
    return std::pair(one.step->hearsOthers ? slots.birthOf(one.holder) : 0,
                     one.step->handler == nullptr ? static_cast<const ListenerStep*>(one.step)->id : 0);
  };
  if (rank(a) != rank(b)) return rank(a) < rank(b);
  // One type's handlers lie in the order of their declaration.
  return a.step->storage != b.step->storage ? a.step->storage->name < b.step->storage->name
                                            : a.step->handler < b.step->handler;
}

Subscriber Subscriptions::next(ChainPlace& place) const {
  Subscriber first;
  if (place.due != 0) {
    const Step& step = place.channel->table->steps[firstPlace(place.due)];
    first = {&step, place.slot, step.priority};
  }
  std::uint32_t* taken = nullptr;
  const auto consider = [&](std::span<const Subscriber> list, std::uint32_t& passed) {
    if (passed >= list.size() || (first.step != nullptr && runsBefore(*slots_, first, list[passed]))) return;
    first = list[passed];
    taken = &passed;
  };
  consider(place.channel->subscribers[place.slot], place.own);
  consider(place.channel->common[0], place.common);
  if (taken != nullptr) ++*taken;
  if (taken == nullptr) place.due &= place.due - 1;
  return first;
}

void Subscriptions::change(SubscriberLists& lists, std::uint32_t host, const Subscriber& subscriber, bool adds) {
  const Step& step = *subscriber.step;
  const std::span<const Subscriber> list = lists[host];
  const auto isEarlier = [&](const Subscriber& other) { return runsBefore(*slots_, other, subscriber); };
  const auto index = static_cast<std::uint32_t>(std::ranges::partition_point(list, isEarlier) - list.begin());
  if (!adds) {
    if (step.hearsOthers || step.handler == nullptr) markLost(*world_->dispatcher, {subscriber, host});
    return lists.erase(host, index);
  }
  lists.insert(host, index, subscriber);
  Channel& channel = *step.channel;
  if (!std::exchange(channel.hasSubscribers, true)) world_->routes.clear();
  const bool isByValue = &lists != &channel.subscribers && &lists != &channel.common;
  if (isByValue && !std::exchange(channel.audience.isHeardByValue, true)) world_->routes.clear();
  world_->disturb();
  const SlotWord concern = concernOf(channel.info.keyword);
  if (&lists != &channel.common) {
    world_->slotWords[host] |= Concern::lifetime | concern;
  } else if (concern != 0) {
    world_->dispatcher->addConcerns(concern);
  }
}

std::optional<Subscriber> Subscriptions::subscriberOf(std::uint32_t holder, const HandlerStep& step) const {
  const std::optional<int> moved = priorities_->find(holder, step.storage->name, step.handler->keyword);
  if (step.handler->pass || (step.hearsOthers ? !step.channel->hasStarted : !moved && !step.overflows))
    return std::nullopt;
  return Subscriber{&step, holder, moved.value_or(step.priority)};
}

void Subscriptions::change(SubscriberLists& lists, const Subscriber& subscriber, bool adds) {
  if (adds) family_->noteScopes(subscriber.holder, bitOf(subscriber.step->of) & familyScopes);
  forHosts(subscriber.holder, subscriber.step->of, [&](std::uint32_t host) { change(lists, host, subscriber, adds); });
}

void Subscriptions::change(std::uint32_t holder, const HandlerStep& step, bool adds) {
  if (const std::optional<Subscriber> subscriber = subscriberOf(holder, step)) change(*step.lists, *subscriber, adds);
}

void Subscriptions::changeAll(std::uint32_t holder, const Storage& storage, bool adds) {
  for (const HandlerStep& step : channels_->handlersOf(storage)) change(holder, step, adds);
}

void Subscriptions::change(const ListenerStep& listener, bool adds) {
  const std::uint32_t index = placeAmongListeners(listener.holder, listener.id);
  if (adds) {
    listeners_.insert(listener.holder, index, subscriberOf(listener));
    world_->slotWords[listener.holder] |= Concern::lifetime;
  } else {
    listeners_.erase(listener.holder, index);
  }
  change(Channels::listsOf(*listener.channel, listener.of, listener.value), subscriberOf(listener), adds);
}

void Subscriptions::relate(std::uint32_t holder, const Storage& storage, Scope scope, std::uint32_t subject,
                           bool adds) {
  for (const HandlerStep& step : channels_->handlersOf(storage)) {
    if (const std::optional<Subscriber> subscriber = step.of == scope ? subscriberOf(holder, step) : std::nullopt)
      change(*step.lists, subject, *subscriber, adds);
  }
}

void Subscriptions::relateListeners(std::uint32_t holder, Scope scope, std::uint32_t subject, bool adds) {
  // By index, as the slab may move.
  for (std::size_t index = 0; index < listeners_[holder].size(); ++index) {
    if (const ListenerStep& listener = listenerOf(listeners_[holder][index]); listener.of == scope)
      change(Channels::listsOf(*listener.channel, scope, listener.value), subject, subscriberOf(listener), adds);
  }
}

void Subscriptions::startNow(Channel& channel) {
  channel.hasStarted = true;
  for (const HandlerStep* step : channel.handlers) {
    if (!step->hearsOthers) continue;
    ++starts_;
    Storage& storage = wholeStorage(*step->storage);
    storage.subscribes = true;
    storage.forEach([&](std::uint32_t holder) { change(holder, *step, true); });
  }
}

void Subscriptions::learn(bool redefines) {
  bool passesOverflow = false;
  for (Channel& channel : channels_->all()) {
    // Whether spawns and changes are dispatched at all depends on who hears them.
    if (concernOf(channel.info.keyword) != 0) channel.hasStarted = true;
    for (const HandlerStep* step : channel.handlers) {
      if (step->hearsOthers && channel.hasStarted) wholeStorage(*step->storage).subscribes = true;
      passesOverflow = passesOverflow || (step->overflows && step->handler->pass);
    }
  }
  if (!passesOverflow || redefines) return;
  ++starts_;
  rebuild(listeners());
}

void Subscriptions::rebuild(std::span<ListenerStep* const> listeners) {
  channels_->slab.clear();
  listeners_.rows.clear();
  for (Channel& channel : channels_->all()) {
    channel.subscribers.rows.clear();
    channel.common.rows.clear();
    for (const Channel::ByValue& heard : channel.byValue) heard.lists->rows.clear();
  }
  for (const HandlerStep* step : channels_->find(events::update)->handlers) {
    if (step->overflows && step->handler->pass) change(*step->lists, 0, {step, 0, step->priority}, true);
  }
  // Oldest first, so that most go to the end of their lists.
  const auto subscribes = [](const Storage& storage) { return storage.inUse && storage.subscribes; };
  if (priorities_->slots().pageCount() != 0 || std::ranges::any_of(world_->store->storages(), subscribes)) {
    for (const std::uint32_t slot : slots_->byAge())
      world_->store->forComponents(slot, [&](const Storage& storage) { change(slot, storage, true); });
  }
  for (const ListenerStep* listener : listeners) change(*listener, true);
}

void Subscriptions::trim() {
  listeners_.rows.trim();
  channels_->slab.trim();
  for (Channel& channel : channels_->all()) {
    channel.subscribers.rows.trim();
    for (const Channel::ByValue& heard : channel.byValue) heard.lists->rows.trim();
  }
}

void Subscriptions::validate() const {
  std::size_t count = 0;
  const auto expect = [&](const SubscriberLists& lists, std::uint32_t holder, Scope of, const Subscriber& wanted) {
    forHosts(holder, of, [&](std::uint32_t host) {
      ++count;
      requireInvariant(std::ranges::count(lists[host], wanted) != 0, "whoever hears an entity is in its chain");
    });
  };
  for (const ListenerStep* listener : listeners()) {
    requireInvariant(!listener->gone && (world_->slotWords[listener->holder] & aliveBit) != 0,
                     "a listener's entity lives");
    expect(Channels::listsOf(*listener->channel, listener->of, listener->value), listener->holder, listener->of,
           subscriberOf(*listener));
  }
  std::size_t listed = 0;
  const auto check = [&](const SubscriberLists& lists) {
    lists.rows.used.forEach([&](std::uint32_t host) {
      listed += lists[host].size();
      const auto inOrder = [&](const Subscriber& a, const Subscriber& b) { return runsBefore(*slots_, a, b); };
      requireInvariant(std::ranges::is_sorted(lists[host], inOrder), "subscribers are in running order");
    });
  };
  for (const Channel& channel : channels_->all()) {
    check(channel.subscribers);
    check(channel.common);
    for (const Channel::ByValue& heard : channel.byValue) check(*heard.lists);
    for (const HandlerStep* step : channel.handlers) {
      count += step->overflows && step->handler->pass ? 1 : 0;
      wholeStorage(*step->storage).forEach([&](std::uint32_t holder) {
        if (const auto subscriber = subscriberOf(holder, *step)) expect(*step->lists, holder, step->of, *subscriber);
      });
    }
  }
  requireInvariant(count == listed, "nobody else is");
}

}  // namespace rondel::detail
