// The listeners among the subscribers: their ids, their connections, and when their functions are destroyed.

#include <algorithm>
#include <rondel/core/detail/description.hpp>

#include "dispatch/dispatcher.hpp"

namespace rondel::detail {

bool isConnected(const Step& step) {
  if (step.handler != nullptr || step.gone) return !step.gone;
  const Connection* connection = static_cast<const ListenerStep&>(step).connection;
  return connection == nullptr || connection->connected();
}

void FreeListener::operator()(ListenerStep* listener) const {
  delete std::exchange(listener->connection, nullptr);
  listener->destroy(*listener);
}

std::uint32_t Subscriptions::placeAmongListeners(std::uint32_t slot, std::uint64_t id) const {
  const std::span<const Subscriber> own = listeners_[slot];
  const auto idOf = [](const Subscriber& subscriber) { return listenerOf(subscriber).id; };
  return static_cast<std::uint32_t>(std::ranges::lower_bound(own, id, {}, idOf) - own.begin());
}

std::vector<ListenerStep*> Subscriptions::listeners() const {
  std::vector<ListenerStep*> all;
  listeners_.rows.used.forEach([&](std::uint32_t slot) {
    for (const Subscriber& subscriber : listeners_[slot]) all.push_back(&listenerOf(subscriber));
  });
  return all;
}

ListenerStep* Subscriptions::addListener(Entity entity, Name keyword, TypeGetter payload, ListenerPtr listener,
                                         HandlerOptions options) {
  if (const std::string fault = hearingFault(keyword, options); !fault.empty()) throw Error("a listener " + fault);
  Channel& channel = channels_->get(keyword, payload != nullptr ? payload() : nullptr);
  listener->value = channels_->valueOf(channel, options.as);
  channel.isHandled = true;
  static_cast<Step&>(*listener) = {listener->run,  &listenerStorage_,     &channel, nullptr,   options.priority,
                                   options.always, options.hearsOthers(), false,    options.of};
  listener->holder = entity.handle().slot;
  listener->id = ++lastId_;

  // Boost does not say when a connection ends. Looking whenever their number may have doubled costs a constant for
  // each.
  if (world_->previews == 0 && --addsUntilSweep_ == 0) {
    addsUntilSweep_ = 16 + listeners_.rows.used.pageCount() / 8;
    for (ListenerStep* other : listeners()) {
      if (isConnected(*other)) ++addsUntilSweep_;
      if (!isConnected(*other)) retire(*other);
    }
  }
  change(*listener, true);
  listenerVersion_ = ++listenerChanges_ << 32U;
  if (world_->previews != 0) addedInPreviews_.push_back(listener.get());
  return listener.release();
}

ListenerStep* Subscriptions::findListener(Entity entity, Name keyword, Listener token) const {
  const std::span<const Subscriber> own = listeners_[entity.handle().slot];
  const std::size_t index = placeAmongListeners(entity.handle().slot, token.id);
  ListenerStep* found = index < own.size() ? &listenerOf(own[index]) : nullptr;
  const bool fits = found != nullptr && found->id == token.id && found->channel == channels_->find(keyword);
  return fits && isConnected(*found) ? found : nullptr;
}

/// One from outside a preview only leaves the lists, which the preview's end puts back.
void Subscriptions::retire(ListenerStep& listener) {
  change(listener, false);
  listenerVersion_ = ++listenerChanges_ << 32U;
  if (isFromOutside(listener)) return;
  listener.gone = true;
  removed_.push_back(&listener);
  world_->disturb();
}

/// Last of all, as Boost may destroy the user's function at once, and that may come back here.
void Subscriptions::disconnectFrom(std::size_t first) {
  for (std::size_t index = first; index < removed_.size(); ++index) {
    if (Connection* connection = removed_[index]->connection) connection->disconnect();
  }
}

void Subscriptions::removeListener(ListenerStep& listener) {
  if (listener.gone || isFromOutside(listener)) return;
  DeferScope scope(*world_);
  retire(listener);
  disconnectFrom(removed_.size() - 1);
  scope.leave();
}

void Subscriptions::removeListeners(std::uint32_t slot) {
  const std::size_t first = removed_.size();
  while (hasListeners(slot)) retire(listenerOf(listeners_[slot].front()));
  disconnectFrom(first);
}

void Subscriptions::endPreview(const Mark& mark) {
  firstInside_ = mark.firstInside;
  listenerVersion_ = mark.listenerVersion;
  if (starts_ != mark.starts) rebuild(listeners());
  const std::size_t first = removed_.size();
  for (; addedInPreviews_.size() > mark.added; addedInPreviews_.pop_back()) {
    if (!std::exchange(addedInPreviews_.back()->gone, true)) removed_.push_back(addedInPreviews_.back());
  }
  disconnectFrom(first);
}

void Subscriptions::freeAll() {
  const std::size_t first = removed_.size();
  for (ListenerStep* listener : listeners()) removed_.emplace_back(listener)->gone = true;
  listeners_.rows.clear();
  disconnectFrom(first);
  freeRemoved();
}

RONDEL_NOINLINE void Subscriptions::freeRemoved() {
  // By index: a destructor is the user's code, and may remove more.
  for (std::size_t index = 0; index < removed_.size();) FreeListener()(removed_[index++]);
  removed_.clear();
}

}  // namespace rondel::detail
