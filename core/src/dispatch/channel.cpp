#include "dispatch/channel.hpp"

#include <rondel/core/detail/listener.hpp>

namespace rondel::detail {
namespace {

/// The first at or after `index` that is not gone, or null.
const Guest* guestAt(std::span<Guest* const> guests, std::uint32_t& index) {
  while (index < guests.size() && guests[index]->gone) ++index;
  return index < guests.size() ? guests[index] : nullptr;
}

}  // namespace

RONDEL_NOINLINE bool winsTie(const Step& a, const Step& b) {
  if (a.kind != b.kind) return a.kind < b.kind;
  if (a.kind == Step::Kind::hearer) {
    const auto place = [](const Step& step) {
      return std::pair(static_cast<const Hearer&>(step).birth, static_cast<const Hearer&>(step).listenerId);
    };
    if (place(a) != place(b)) return place(a) < place(b);
  } else if (a.kind != Step::Kind::handler) {
    return static_cast<const ListenerStep&>(a).id < static_cast<const ListenerStep&>(b).id;
  }
  // One type's handlers lie in the order of their declaration.
  return a.storage != b.storage ? a.storage->name < b.storage->name : a.handler < b.handler;
}

const Step* nextStep(ChainPlace& place) {
  const Channel& channel = *place.channel;
  while (place.due == 0 && place.tables < channel.tables.size())
    place.due = channel.tables[place.tables++]->bitsOf(place.slot);
  const Step* handler = place.due != 0 ? &channel.tables[place.tables - 1]->steps[firstPlace(place.due)] : nullptr;
  const Step* own = guestAt(channel.guestsOf(place.slot), place.ownGuests);
  const Step* common = guestAt(channel.commonGuests.all(), place.commonGuests);
  const Step* first = handler;
  for (const Step* guest : {own, common}) {
    if (guest != nullptr && (first == nullptr || runsBefore(*guest, *first))) first = guest;
  }
  if (first == nullptr) return nullptr;
  if (first == handler) place.due &= place.due - 1;
  if (first == own) ++place.ownGuests;
  if (first == common) ++place.commonGuests;
  return first;
}

bool isConnected(const Step& step) {
  if (step.handler != nullptr || step.gone) return !step.gone;
  if (step.kind == Step::Kind::hearer)
    return isConnected(*static_cast<const Step*>(static_cast<const Hearer&>(step).object));
  const Connection* connection = static_cast<const ListenerStep&>(step).connection;
  return connection == nullptr || connection->connected();
}

}  // namespace rondel::detail
