// The guests that are listeners: their ids, their connections, and when their functions are destroyed.

#include <algorithm>

#include "dispatch/guests.hpp"
#include "dispatch/hearing.hpp"

namespace rondel::detail {
namespace {

// A listener's id is its number, and then the low bits of its priority. With both, a binary search finds it.
constexpr unsigned priorityBits = 24;

std::uint64_t idFor(std::uint64_t number, int priority) {
  return number << priorityBits | (static_cast<std::uint32_t>(priority) & ((1U << priorityBits) - 1));
}

int likelyPriorityOf(std::uint64_t id) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(id) << (32 - priorityBits)) >> (32 - priorityBits);
}

ListenerStep* asListener(Guest* guest) {
  const bool isOne = guest->kind == Step::Kind::listener || guest->kind == Step::Kind::farListener;
  return isOne ? static_cast<ListenerStep*>(guest) : nullptr;
}

ListenerStep* findIn(std::span<Guest* const> guests, Step::Kind kind, std::uint64_t id) {
  const auto hasId = [&](Guest* guest) { return asListener(guest) != nullptr && asListener(guest)->id == id; };
  ListenerStep wanted;
  wanted.priority = likelyPriorityOf(id);
  wanted.kind = kind;
  wanted.id = id;
  auto found = std::lower_bound(guests.begin(), guests.end(), &wanted, inOrder);
  const auto isHuge = [](const Guest* guest) { return likelyPriorityOf(idFor(0, guest->priority)) != guest->priority; };
  if ((found == guests.end() || !hasId(*found)) && !guests.empty() && (isHuge(guests.front()) || isHuge(guests.back())))
    found = std::ranges::find_if(guests, hasId);
  return found != guests.end() && hasId(*found) && isConnected(**found) ? asListener(*found) : nullptr;
}

void destroyFunction(ListenerStep& listener) {
  delete std::exchange(listener.connection, nullptr);
  listener.release(listener, false);
}

}  // namespace

void FreeListener::operator()(ListenerStep* listener) const {
  destroyFunction(*listener);
  listener->release(*listener, true);
}

ListenerStep& Guests::addListener(std::uint32_t slot, Channel& channel, ListenerPtr listener, HandlerOptions options) {
  Channel& home = options.as.empty() ? channel : channels_->byValue(channel, options.as);
  channel.isHandled = true;
  listener->storage = &listenerStorage_;
  listener->channel = &channel;
  listener->priority = options.priority;
  listener->always = options.always;
  listener->kind = options.hearsOthers() ? Step::Kind::farListener : Step::Kind::listener;
  listener->id = idFor(++listenersSoFar_, options.priority);

  // Boost does not say when a connection ends. Looking whenever the list is full bounds its growth at a constant cost.
  if (GuestList& list = listOf(slot, *listener);
      list.several && list.all().size() == list.several->guests.capacity() && world_->previews == 0) {
    for (Guest* guest : list.all()) {
      if (asListener(guest) != nullptr && !guest->gone && !isConnected(*guest)) markGone(slot, *asListener(guest));
    }
    list.several->guests.reserve(2 * static_cast<std::size_t>(std::ranges::count(list.all(), false, &Guest::gone)));
    compact(slot, homeOf(*listener), list);
  }
  insert(slot, *listener);
  if (options.hearsOthers()) hearing_->add(slot, *listener, options.of, home);
  if (world_->previews != 0) addedListeners_.emplace_back(slot, listener.get());
  return *listener.release();
}

ListenerStep* Guests::findListener(std::uint32_t slot, const Channel& channel, Listener token) const {
  if (ListenerStep* own = findIn(channel.guestsOf(slot), Step::Kind::listener, token.id)) return own;
  ListenerStep* far = findIn(farListeners_->guestsOf(slot), Step::Kind::farListener, token.id);
  return far != nullptr && far->channel == &channel ? far : nullptr;
}

void Guests::markGone(std::uint32_t slot, ListenerStep& listener) {
  if (listener.kind == Step::Kind::farListener) hearing_->remove(slot, listener);
  listener.gone = true;
  removed_.push_back(&listener);
  world_->disturb();
}

/// Last of all, as Boost may destroy the user's function at once, and that may come back here.
void Guests::disconnectFrom(std::size_t first) {
  for (std::size_t index = first; index < removed_.size(); ++index) {
    if (Connection* connection = removed_[index]->connection) connection->disconnect();
  }
}

void Guests::removeListener(std::uint32_t slot, ListenerStep& listener) {
  if (listener.gone || isFromOutside(listener)) return;
  markGone(slot, listener);
  countGone(slot, listener);
  disconnectFrom(removed_.size() - 1);
}

void Guests::removeListeners(std::uint32_t slot) {
  const std::size_t first = removed_.size();
  const auto empty = [&](Channel& channel, GuestList& list) {
    for (Guest* guest : list.all()) {
      if (asListener(guest) != nullptr && !guest->gone && !isFromOutside(*guest)) markGone(slot, *asListener(guest));
    }
    compact(slot, channel, list);
  };
  if (pageOf(slot) < channelsOnPage_.size()) {
    for (Channel* channel : channelsOnPage_[pageOf(slot)]) {
      if (GuestList* list = channel->guests.find(slot)) empty(*channel, *list);
    }
  }
  disconnectFrom(first);
}

Guests::Mark Guests::beginPreview() {
  return {hearerChanges_.size(), addedListeners_.size(), std::exchange(firstInside_, idFor(listenersSoFar_ + 1, 0))};
}

bool Guests::isFromOutside(const Step& step) const {
  if (step.handler != nullptr) return false;
  return (step.kind == Step::Kind::hearer ? static_cast<const Hearer&>(step).listenerId
                                          : static_cast<const ListenerStep&>(step).id) < firstInside_;
}

void Guests::removeListenersSince(const Mark& mark) {
  while (addedListeners_.size() > mark.addedListeners) {
    const auto [slot, listener] = addedListeners_.back();
    addedListeners_.pop_back();
    removeListener(slot, *listener);
  }
}

void Guests::freeRemoved() {
  // By index: a destructor is the user's code, and may remove more.
  for (std::size_t index = 0; index < removed_.size();) destroyFunction(*removed_[index++]);
  removed_.clear();
  for (Guest* guest : unlinked_) {
    ListenerStep* listener = asListener(guest);
    listener != nullptr ? listener->release(*listener, true) : hearers_.giveBack(static_cast<Hearer&>(*guest));
  }
  unlinked_.clear();
  if (moved_.size() > pruneAt_) prune();
}

}  // namespace rondel::detail
