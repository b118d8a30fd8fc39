
#include <iterator>
#include <rondel/core/error.hpp>
#include <rondel/core/event_list.hpp>
#include <utility>

#include "dispatch/dispatcher.hpp"
#include "format.hpp"

namespace rondel {

EventList::Iterator& EventList::Iterator::operator++() {
  std::size_t toPass = 1;
  if (std::exchange(layout_, place_.channel->layout) != place_.channel->layout) {
    place_ = {place_.channel, place_.slot, place_.channel->table->bitsOf(place_.slot)};
    toPass += passed_;
  }
  const detail::Subscriptions& subscriptions = place_.channel->world->dispatcher->subscriptions;
  for (detail::Subscriber link; (link = subscriptions.next(place_)).step != nullptr;) {
    if (!isConnected(*link.step) || --toPass != 0) continue;
    current_ = {link.step->storage->name.view(), link.priority, link.step->always,
                place_.channel->world->handleAt(link.holder)};
    ++passed_;
    return *this;
  }
  passed_ = 0;
  return *this;
}

EventList::Iterator EventList::Iterator::operator++(int) {
  const Iterator before = *this;
  ++*this;
  return before;
}

std::size_t EventList::size() const { return static_cast<std::size_t>(std::ranges::distance(begin(), end())); }

EventList::Entry EventList::operator[](std::size_t index) const {
  const Iterator found = std::ranges::next(begin(), static_cast<std::ptrdiff_t>(index), end());
  if (found == end()) throw Error(formatted("there is no handler {} in a list of {}", index, size()));
  return *found;
}

}  // namespace rondel
