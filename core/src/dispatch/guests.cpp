// The lists in which guests stand, and the hearers among them.

#include "dispatch/guests.hpp"

#include <algorithm>

#include "dispatch/dispatcher.hpp"
#include "store/invariant.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t longestSpareList = 16;

bool isCommon(const Guest& guest) {
  return guest.kind == Step::Kind::hearer && static_cast<const Hearer&>(guest).isCommon;
}

}  // namespace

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
      // Allocated together, a list and its items mostly lie side by side, and come from memory as one.
      if (spareLists_.empty()) spareLists_.emplace_back(std::make_unique<GuestList::Several>())->guests.reserve(4);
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
