#include "dispatch/guests.hpp"

#include <algorithm>

#include "store/invariant.hpp"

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

bool inOrder(const Guest* a, const Guest* b) { return runsBefore(*a, *b); }

ListenerStep* asListener(Guest* guest) {
  return guest->kind != Step::Kind::handler ? static_cast<ListenerStep*>(guest) : nullptr;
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

GuestList& listOf(std::uint32_t slot, const Guest& guest) {
  return guest.kind == Step::Kind::listenerToAll ? guest.channel->commonGuests : guest.channel->guests[slot];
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

void Guests::insert(std::uint32_t slot, Guest& guest) {
  Channel& channel = *guest.channel;
  GuestList& list = listOf(slot, guest);
  if (list.empty()) {
    if (guest.kind == Step::Kind::listenerToAll || channel.hostCount++ == 0) world_->routes.clear();
    list.only = &guest;
  } else {
    if (!list.several)
      list.several = std::make_unique<GuestList::Several>(GuestList::Several{{std::exchange(list.only, nullptr)}});
    std::vector<Guest*>& guests = list.several->guests;
    guests.insert(std::ranges::upper_bound(guests, &guest, inOrder), &guest);
  }
  world_->disturb();
  if (guest.kind == Step::Kind::listenerToAll) {
    channel.audience.overheard = true;
    ++channel.layout;
    return;
  }
  if (pageOf(slot) >= channelsOnPage_.size()) channelsOnPage_.resize(pageOf(slot) + 1);
  std::vector<Channel*>& channels = channelsOnPage_[pageOf(slot)];
  if (std::ranges::count(channels, &channel) == 0) channels.push_back(&channel);
  world_->slotWords[slot] |= Concern::lifetime | concernOf(channel.info.keyword);
}

void Guests::compact(std::uint32_t slot, Channel& channel, GuestList& list, const Guest* also) {
  const auto leaves = [&](Guest* guest) {
    if (guest->gone) unlinked_.push_back(asListener(guest));
    return guest->gone || guest == also;
  };
  if (list.several) {
    std::erase_if(list.several->guests, leaves);
    list.several->gone = 0;
    if (list.several->guests.empty()) list.several.reset();
  } else if (list.only != nullptr && leaves(list.only)) {
    list.only = nullptr;
  }
  if (&list == &channel.commonGuests) {
    if (std::exchange(channel.audience.overheard, !list.empty()) && list.empty()) world_->routes.clear();
    ++channel.layout;
  } else if (list.empty()) {
    channel.guests.erase(slot);
    if (--channel.hostCount == 0) world_->routes.clear();
  }
}

ListenerStep& Guests::addListener(std::uint32_t slot, Channel& channel, ListenerPtr listener, HandlerOptions options) {
  listener->storage = &listenerStorage_;
  listener->channel = &channel;
  listener->priority = options.priority;
  listener->always = options.always;
  listener->kind = options.of == HandlerOptions::Scope::any ? Step::Kind::listenerToAll : Step::Kind::listener;
  listener->id = idFor(++listenersSoFar_, options.priority);

  // Boost does not say when a connection ends. Looking whenever the list is full bounds its growth at a constant cost.
  if (GuestList& list = listOf(slot, *listener); list.several && list.all().size() == list.several->guests.capacity()) {
    for (Guest* guest : list.all()) {
      if (!guest->gone && !isConnected(*guest)) markGone(*asListener(guest));
    }
    list.several->guests.reserve(2 * static_cast<std::size_t>(std::ranges::count(list.all(), false, &Guest::gone)));
    compact(slot, channel, list);
  }
  insert(slot, *listener);
  return *listener.release();
}

ListenerStep* Guests::findListener(std::uint32_t slot, const Channel& channel, Listener token) {
  ListenerStep* own = findIn(channel.guestsOf(slot), Step::Kind::listener, token.id);
  return own != nullptr || slot != 0 ? own : findIn(channel.commonGuests.all(), Step::Kind::listenerToAll, token.id);
}

void Guests::markGone(ListenerStep& listener) {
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
  if (listener.gone) return;
  markGone(listener);
  GuestList& list = listOf(slot, listener);
  if (!list.several || 2 * ++list.several->gone > list.all().size()) compact(slot, *listener.channel, list);
  disconnectFrom(removed_.size() - 1);
}

void Guests::removeListeners(std::uint32_t slot) {
  const std::size_t first = removed_.size();
  const auto empty = [&](Channel& channel, GuestList& list) {
    for (Guest* guest : list.all()) {
      if (asListener(guest) != nullptr && !guest->gone) markGone(*asListener(guest));
    }
    compact(slot, channel, list);
  };
  if (slot == 0) {
    for (Channel& channel : channels_->all()) empty(channel, channel.commonGuests);
  }
  if (pageOf(slot) < channelsOnPage_.size()) {
    for (Channel* channel : channelsOnPage_[pageOf(slot)]) {
      if (GuestList* list = channel->guests.find(slot)) empty(*channel, *list);
    }
  }
  disconnectFrom(first);
}

std::vector<std::uint32_t> Guests::hosts() const {
  std::vector<std::uint32_t> slots;
  for (std::uint32_t page = 0; page < channelsOnPage_.size(); ++page) {
    Mask mask = 0;
    for (const Channel* channel : channelsOnPage_[page]) mask |= channel->guests.used.page(page);
    forSlots(page, mask, [&](std::uint32_t slot) { slots.push_back(slot); });
  }
  return slots;
}

SlotWord Guests::concernsOf(std::uint32_t slot) const {
  SlotWord concerns = 0;
  if (pageOf(slot) >= channelsOnPage_.size()) return concerns;
  for (const Channel* channel : channelsOnPage_[pageOf(slot)]) {
    if (channel->guests.used.has(slot)) concerns |= Concern::lifetime | concernOf(channel->info.keyword);
  }
  return concerns;
}

SlotWord Guests::commonConcerns() const {
  SlotWord concerns = 0;
  for (const Name keyword : {Name(events::spawned), Name(events::destroyed), Name(events::componentAttached),
                             Name(events::componentRemoved)})
    concerns |= channels_->find(keyword)->audience.overheard ? concernOf(keyword) : 0;
  return concerns;
}

void Guests::setPriorities(Storage& storage, std::uint32_t slot, SharedPriorities priorities) {
  dropPriorities(storage, slot);
  storage.setHandlerBits(world_->slotWords[slot], slot, true);
  // After a reload, a component may no longer have just one handler for the keyword.
  const auto isVoid = [&](const Priority& moved) {
    return std::ranges::count_if(storage.type().handlers, [&](const HandlerInfo& handler) {
             return !handler.pass && handler.keyword == moved.keyword;
           }) != 1;
  };
  if (priorities && std::ranges::any_of(*priorities, isVoid)) {
    std::vector<Priority> kept = *priorities;
    std::erase_if(kept, isVoid);
    priorities = std::make_shared<const std::vector<Priority>>(std::move(kept));
  }
  if (!priorities || priorities->empty()) return;
  storage.concerns |= Concern::changes;
  world_->slotWords[slot] |= Concern::lifetime;
  for (const HandlerInfo& handler : storage.type().handlers) {
    const auto moved = std::ranges::find(*priorities, handler.keyword, &Priority::keyword);
    if (handler.pass || moved == priorities->end()) continue;
    Channel& channel = *channels_->find(handler.keyword);
    MovedHandler& guest = moved_[{&handler, moved->priority}];
    if (guest.run == nullptr)
      static_cast<Step&>(guest) = {handler.run, &storage, &channel, &handler, moved->priority, handler.always};
    insert(slot, guest);
    ++guest.users;
    Channels::clearBit(channel, handler, slot);
  }
  storage.priorities[slot] = std::move(priorities);
}

void Guests::dropPriorities(Storage& storage, std::uint32_t slot) {
  for (const Priority& moved : storage.prioritiesAt(slot)) {
    for (const HandlerInfo& handler : storage.type().handlers) {
      if (handler.pass || handler.keyword != moved.keyword) continue;
      MovedHandler& guest = moved_.at({&handler, moved.priority});
      compact(slot, *guest.channel, listOf(slot, guest), &guest);
      --guest.users;
    }
  }
  storage.priorities.erase(slot);
}

void Guests::freeRemoved() {
  // By index: a destructor is the user's code, and may remove more.
  for (std::size_t index = 0; index < removed_.size();) destroyFunction(*removed_[index++]);
  removed_.clear();
  for (ListenerStep* listener : unlinked_) listener->release(*listener, true);
  unlinked_.clear();
  if (moved_.size() > pruneAt_) prune();
}

void Guests::prune() {
  std::erase_if(moved_, [](const auto& entry) { return entry.second.users == 0; });
  pruneAt_ = 2 * moved_.size() + 64;
  for (Channel& channel : channels_->all()) channel.guests.trim();
  for (std::uint32_t page = 0; page < channelsOnPage_.size(); ++page)
    std::erase_if(channelsOnPage_[page], [&](const Channel* channel) { return channel->guests.used.page(page) == 0; });
}

void Guests::validate() const {
  std::size_t movedUses = 0;
  for (const Channel& channel : channels_->all()) {
    std::size_t count = 0;
    channel.guests.forEach([&](std::uint32_t slot, const GuestList& list) {
      ++count;
      const SlotWord needed = aliveBit | Concern::lifetime | concernOf(channel.info.keyword);
      requireInvariant((world_->slotWords[slot] & needed) == needed && concernsOf(slot) != 0,
                       "a guest's entity lives, and has its concerns");
      requireInvariant(std::ranges::is_sorted(list.all(), inOrder), "guests are in running order");
      requireInvariant(
          2 * std::ranges::count(list.all(), true, &Guest::gone) <= std::ssize(list.all()) && !list.empty(),
          "at most half of a list is gone");
      for (const Guest* guest : list.all()) {
        if (guest->kind != Step::Kind::handler) continue;
        ++movedUses;
        requireInvariant(guest->storage->has(slot), "a moved handler's component is there");
      }
    });
    requireInvariant(count == channel.hostCount, "the entities that have guests are counted");
  }
  for (const auto& entry : moved_) movedUses -= entry.second.users;
  requireInvariant(movedUses == 0, "a moved handler's users are counted");
}

}  // namespace rondel::detail
