
#include <iterator>
#include <rondel/core/error.hpp>
#include <rondel/core/event_list.hpp>

#include "dispatch/listeners.hpp"
#include "format.hpp"

namespace rondel {

EventList::Iterator::Iterator(const detail::Step* chain, detail::Subscriptions listeners)
    : chain_(chain), listeners_(listeners) {
  ++*this;
}

EventList::Iterator& EventList::Iterator::operator++() {
  while (!listeners_.empty() && !listeners_.front()->connected()) listeners_ = listeners_.subspan(1);
  if (!listeners_.empty() && runsFirst(*listeners_.front(), chain_)) {
    current_ = &listeners_.front()->step;
    listeners_ = listeners_.subspan(1);
  } else {
    current_ = chain_ != nullptr && chain_->run != nullptr ? chain_++ : nullptr;
  }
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
