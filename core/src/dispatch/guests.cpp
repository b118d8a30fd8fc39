#include "dispatch/guests.hpp"

#include <algorithm>

#include "dispatch/dispatcher.hpp"
#include "store/invariant.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t longestSpareList = 16;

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
  const bool isOne = guest->kind == Step::Kind::listener || guest->kind == Step::Kind::farListener;
  return isOne ? static_cast<ListenerStep*>(guest) : nullptr;
}

bool isCommon(const Guest& guest) {
  return guest.kind == Step::Kind::hearer && static_cast<const Hearer&>(guest).isCommon;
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

Channel& Guests::homeOf(const Guest& guest) const {
  if (guest.kind == Step::Kind::hearer) return *static_cast<const Hearer&>(guest).home;
  return guest.kind == Step::Kind::farListener ? *farListeners_ : *guest.channel;
}

GuestList& Guests::listOf(std::uint32_t slot, const Guest& guest) const {
  return isCommon(guest) ? guest.channel->commonGuests : homeOf(guest).guests[slot];
}

void Guests::insert(std::uint32_t slot, Guest& guest) {
  Channel& channel = homeOf(guest);
  GuestList& list = listOf(slot, guest);
  if (list.empty()) {
    if (isCommon(guest) || channel.hostCount++ == 0) world_->routes.clear();
    list.only = &guest;
  } else {
    if (!list.several) {
      if (spareLists_.empty()) spareLists_.push_back(std::make_unique<GuestList::Several>());
      list.several = std::move(spareLists_.back());
      spareLists_.pop_back();
      list.several->guests.push_back(std::exchange(list.only, nullptr));
    }
    std::vector<Guest*>& guests = list.several->guests;
    guests.insert(std::ranges::upper_bound(guests, &guest, inOrder), &guest);
  }
  world_->disturb();
  if (isCommon(guest)) {
    ++channel.layout;
    if (!std::exchange(channel.audience.overheard, true)) world_->dispatcher->refreshConcerns();
    return;
  }
  if (pageOf(slot) >= channelsOnPage_.size()) channelsOnPage_.resize(pageOf(slot) + 1);
  std::vector<Channel*>& channels = channelsOnPage_[pageOf(slot)];
  if (std::ranges::count(channels, &channel) == 0) channels.push_back(&channel);
  world_->slotWords[slot] |= Concern::lifetime | concernOf(channel.info.keyword);
}

void Guests::compact(std::uint32_t slot, Channel& channel, GuestList& list, const Guest* also) {
  const auto leaves = [&](Guest* guest) {
    if (guest->gone) unlinked_.push_back(guest);
    return guest->gone || guest == also;
  };
  if (list.several) {
    std::vector<Guest*>& guests = list.several->guests;
    std::erase_if(guests, leaves);
    list.several->gone = 0;
    if (guests.size() <= 1) {
      list.only = !guests.empty() ? guests.front() : nullptr;
      guests.clear();
      if (guests.capacity() <= longestSpareList) spareLists_.push_back(std::move(list.several));
      list.several.reset();
    }
  } else if (list.only != nullptr && leaves(list.only)) {
    list.only = nullptr;
  }
  if (&list == &channel.commonGuests) {
    ++channel.layout;
    if (!list.empty() || !std::exchange(channel.audience.overheard, false)) return;
    world_->routes.clear();
    world_->dispatcher->refreshConcerns();
  } else if (list.empty()) {
    channel.guests.erase(slot);
    if (--channel.hostCount == 0) world_->routes.clear();
  }
}

void Guests::countGone(std::uint32_t slot, const Guest& guest) {
  GuestList& list = listOf(slot, guest);
  if (!list.several || 2 * ++list.several->gone > list.all().size()) compact(slot, homeOf(guest), list);
}

void Guests::addHearer(std::uint32_t slot, const Hearer& hearer) {
  Hearer& added = hearers_.take() = hearer;
  insertHearer(slot, added);
  if (world_->previews != 0) hearerChanges_.push_back({slot, &added, true});
}

void Guests::insertHearer(std::uint32_t slot, Hearer& hearer) {
  hearer.gone = false;
  ++hearerCount_;
  if (hearer.home != hearer.channel && hearer.channel->audience.hearersByValue++ == 0) world_->routes.clear();
  insert(slot, hearer);
}

Hearer* Guests::findHearer(std::uint32_t slot, const Hearer& like) const {
  const std::span<Guest* const> guests = like.isCommon ? like.home->commonGuests.all() : like.home->guestsOf(slot);
  // One that was added later stands behind its equals that are gone.
  const auto after = std::upper_bound(guests.begin(), guests.end(), &like, inOrder);
  Guest* last = after != guests.begin() ? *std::prev(after) : nullptr;
  return last != nullptr && !last->gone && !inOrder(last, &like) ? static_cast<Hearer*>(last) : nullptr;
}

void Guests::markGone(Hearer& hearer) {
  hearer.gone = true;
  --hearerCount_;
  if (hearer.home != hearer.channel && --hearer.channel->audience.hearersByValue == 0) world_->routes.clear();
  world_->disturb();
}

void Guests::removeHearer(std::uint32_t slot, Hearer& hearer) {
  if (world_->previews != 0) {
    hearerChanges_.push_back({slot, &hearer, false});
    compact(slot, *hearer.home, listOf(slot, hearer), &hearer);  // While it is not yet gone, that does not free it.
    return markGone(hearer);
  }
  markGone(hearer);
  countGone(slot, hearer);
}

void Guests::filterHearers(const std::function<bool(Hearer&)>& keep) {
  if (hearers_.taken() == 0) return;
  const auto filter = [&](std::uint32_t slot, Channel& channel, GuestList& list) {
    for (Guest* guest : list.all()) {
      if (guest->kind == Step::Kind::hearer && !guest->gone && !keep(static_cast<Hearer&>(*guest)))
        markGone(static_cast<Hearer&>(*guest));
    }
    compact(slot, channel, list);
  };
  for (Channel& channel : channels_->all()) {
    filter(0, channel, channel.commonGuests);
    channel.guests.forEach([&](std::uint32_t slot, GuestList& list) { filter(slot, channel, list); });
  }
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
    if (handler.pass || handler.hearsOthers() || moved == priorities->end()) continue;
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
      if (handler.pass || handler.hearsOthers() || handler.keyword != moved.keyword) continue;
      MovedHandler& guest = moved_.at({&handler, moved.priority});
      compact(slot, *guest.channel, listOf(slot, guest), &guest);
      --guest.users;
    }
  }
  storage.priorities.erase(slot);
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

void Guests::rollBack(const Mark& mark) {
  for (; hearerChanges_.size() > mark.hearerChanges; hearerChanges_.pop_back()) {
    const auto& [slot, hearer, wasAdded] = hearerChanges_.back();
    if (wasAdded) {
      markGone(*hearer);
      countGone(slot, *hearer);
    } else {
      const SlotWord word = world_->slotWords[slot];
      insertHearer(slot, *hearer);
      // An entity from inside the preview is gone already, and its hearers are about to follow.
      if ((word & aliveBit) == 0) world_->slotWords[slot] = word;
    }
  }
  firstInside_ = mark.firstInside;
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

void Guests::prune() {
  std::erase_if(moved_, [](const auto& entry) { return entry.second.users == 0; });
  pruneAt_ = 2 * moved_.size() + 64;
  hearers_.trim();
  spareLists_ = decltype(spareLists_)();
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
      // Listeners from before a preview wait for their entity to come back.
      const bool waits =
          std::ranges::all_of(list.all(), [&](Guest* guest) { return guest->gone || isFromOutside(*guest); });
      requireInvariant(waits || ((world_->slotWords[slot] & needed) == needed && concernsOf(slot) != 0),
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
