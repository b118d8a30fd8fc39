#include "dispatch/listeners.hpp"

#include <algorithm>

namespace rondel::detail {
namespace {

/// The list itself if no dispatch is using it, else a copy in its place.
auto& editable(SubscriptionList& list) {
  if (list.use_count() > 1) list = std::make_shared<SubscriptionList::element_type>(*list);
  return *list;
}

}  // namespace

SubscriptionList Listeners::of(std::uint32_t slot, const Channel& channel) const {
  if (!channel.listened.has(slot)) return nullptr;
  return std::ranges::find(groups_.at(slot), &channel, &Group::channel)->list;
}

std::shared_ptr<Subscription> Listeners::find(std::uint32_t slot, const Channel& channel, Listener listener) const {
  const SubscriptionList list = of(slot, channel);
  if (!list) return nullptr;
  const auto found = std::ranges::find(*list, listener.id, &Subscription::id);
  return found != list->end() && (*found)->connected() ? *found : nullptr;
}

void Listeners::add(std::uint32_t slot, Channel& channel, std::shared_ptr<Subscription> subscription,
                    HandlerOptions options) {
  subscription->id = ++lastId_;
  subscription->step = {
      .channel = &channel, .component = "listener", .priority = options.priority, .always = options.always};

  // Pruning when the list is full bounds its growth, at a constant cost for each listener.
  if (const SubscriptionList list = of(slot, channel); list && list->size() == list->capacity()) prune(slot, channel);
  std::vector<Group>& groups = groups_[slot];
  if (!channel.listened.has(slot)) groups.push_back({&channel, std::make_shared<SubscriptionList::element_type>()});
  auto& list = editable(std::ranges::find(groups, &channel, &Group::channel)->list);
  const auto place =
      std::ranges::partition_point(list, [&](const auto& other) { return other->step.priority >= options.priority; });
  list.insert(place, std::move(subscription));
  channel.listened.add(slot);
  world_->slots[slot].shape |= Slot::listened;
}

void Listeners::prune(std::uint32_t slot, Channel& channel) {
  // The old list goes last, as a listener's destructor is the user's code, and may come back here.
  const SubscriptionList old = of(slot, channel);
  if (!old) return;
  auto kept = std::make_shared<SubscriptionList::element_type>();
  kept->reserve(old->size() * 2);
  for (const auto& subscription : *old) {
    if (subscription->connected()) kept->push_back(subscription);
  }
  if (of(slot, channel) != old) return;

  std::vector<Group>& groups = groups_.at(slot);
  const auto group = std::ranges::find(groups, &channel, &Group::channel);
  group->list = kept;
  if (!kept->empty()) return;
  groups.erase(group);
  channel.listened.remove(slot);
  if (!groups.empty()) return;
  groups_.erase(slot);
  world_->slots[slot].shape &= ~Slot::listened;
}

void Listeners::removeAll(std::uint32_t slot) {
  const auto removed = groups_.extract(slot);
  if (removed.empty()) return;
  if (slot < world_->slots.size()) world_->slots[slot].shape &= ~Slot::listened;
  for (const Group& group : removed.mapped()) group.channel->listened.remove(slot);
  for (const Group& group : removed.mapped()) {
    for (const auto& subscription : *group.list) subscription->disconnect();
  }
}

std::vector<std::uint32_t> Listeners::slots() const {
  std::vector<std::uint32_t> slots;
  slots.reserve(groups_.size());
  for (const auto& entry : groups_) slots.push_back(entry.first);
  std::ranges::sort(slots);
  return slots;
}

}  // namespace rondel::detail
