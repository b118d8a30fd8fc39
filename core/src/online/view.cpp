#include "online/view.hpp"

#include <algorithm>
#include <limits>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "mixing.hpp"
#include "snapshot/snapshot.hpp"

namespace rondel::detail {

void fillPayload(const TypeInfo& type, void* payload, const Payload& values) {
  for (const Field& field : type.fields) {
    if (const Value* value = values.find(field.name)) field.write(payload, *value);
  }
}

void refuseMisspelt(WorldData& world, Symbol keyword) {
  const Registry& registry = world.registry.current();
  if (registry.findEvent(keyword) != nullptr || world.dispatch.channels.find(keyword) != nullptr) return;
  std::vector<std::string_view> known;
  for (const EventInfo& event : registry.events()) known.push_back(event.keyword.view());
  if (const std::string_view likely = likelyKeyword(keyword.view(), known); !likely.empty())
    throw Error(formatted("unknown keyword {}; did you mean {}? If it is a new one, declare it", quote(keyword.view()),
                          quote(likely)));
}

EventTap::EventTap(World& world, Symbol keyword, TypeGetter payload, Hear hear)
    : holder_(world.worldEntity()), keyword_(keyword) {
  if (payload == nullptr) refuseMisspelt(dataOf(world), keyword);
  const auto shared = std::make_shared<Hear>(std::move(hear));
  hear_ = shared;
  const auto listen = [shared](Event<>& event) {
    (*shared)({.time = event.world().time(),
               .subject = event.subject(),
               .values = event.values(),
               .stopped = event.stopped()});
  };
  Subscriptions& subscriptions = dataOf(world).dispatch.subscriptions;
  ListenerStep* listener =
      subscriptions.addListener(holder_, keyword, payload, makeListener<void>(listen),
                                {.priority = std::numeric_limits<int>::min(), .always = true, .of = Scope::any});
  subscriptions.letOutlastSubject(*listener);
  listener_ = {listener->id};
}

EventTap::~EventTap() {
  if (!hear_.expired()) FirstException().attempt([&] { holder_.removeEvent(keyword_, listener_); });
}

std::uint64_t ViewTeller::likenessOf(std::uint32_t slot, std::uint64_t moment) const {
  std::uint64_t likeness = mixed(mixed(moment) ^ world_->families.of(slot).parent);
  world_->components.forComponents(slot, [&](const Storage& storage) {
    if (storage.type().isLocal) return;
    likeness = mixed(likeness ^ Name(storage.name).hash());
    for (const Field& field : storage.type().fields)
      likeness = mixed(likeness ^ digestAt(*field.type, storage.address(slot) + field.offset));
  });
  return likeness;
}

void ViewTeller::look(std::uint64_t moment) {
  if (turnoverFunctions_.empty()) return;
  seen_.resize(world_->slotWords.size());
  for (std::uint32_t slot = 1; slot < seen_.size(); ++slot) {
    const SlotWord word = world_->slotWords[slot];
    const Symbol kind = world_->slots.kindOfPage(pageOf(slot));
    const std::uint32_t birth = world_->slots.birthOf(slot);
    if ((word & aliveBit) == 0) {
      seen_[slot] = {};
    } else if (seen_[slot].generation != generationOf(word) || seen_[slot].kind != kind || seen_[slot].birth != birth) {
      seen_[slot] = {generationOf(word), kind, likenessOf(slot, moment), birth};
    }
  }
}

/// Those whose entities have a local component or a listener.
std::vector<std::uint32_t> ViewTeller::slotsWithViewsOwn() const {
  std::vector<std::uint32_t> slots;
  for (const Storage& storage : world_->components.storages()) {
    if (storage.type().isLocal) storage.forEach([&](std::uint32_t slot) { slots.push_back(slot); });
  }
  for (const ListenerStep* listener : world_->dispatch.subscriptions.listeners()) slots.push_back(listener->holder);
  return slots;
}

void ViewTeller::goBack(const Snapshot& snapshot) {
  if (turnoverFunctions_.empty()) return detail::restore(*world_->owner, snapshot, LocalTimers::keepEnds);
  look();
  const std::vector<std::uint32_t> slots = slotsWithViewsOwn();
  detail::restore(*world_->owner, snapshot, LocalTimers::keepEnds);
  look();
  for (const std::uint32_t slot : slots) {
    if (slot < told_.size() && told_[slot].generation != 0 && (slot >= seen_.size() || seen_[slot] != told_[slot]))
      told_[slot].likeness = --otherMoment_;
  }
}

Turnover ViewTeller::takeTurnover() {
  look();
  Turnover turnover;
  told_.resize(std::max(told_.size(), seen_.size()));
  for (std::uint32_t slot = 1; slot < told_.size(); ++slot) {
    const Sighting now = slot < seen_.size() ? seen_[slot] : Sighting{};
    if (now == told_[slot]) continue;
    if (told_[slot].generation != 0) turnover.went.push_back({slot, told_[slot].generation});
    if (now.generation != 0) turnover.came.push_back(world_->entity({slot, now.generation}));
    told_[slot] = now;
  }
  std::ranges::sort(turnover.came, {}, [&](Entity entity) { return world_->slots.birthOf(entity.handle().slot); });
  return turnover;
}

void ViewTeller::tell() {
  FirstException exception;
  if (const Turnover turnover = takeTurnover(); !turnover.came.empty() || !turnover.went.empty()) {
    // By index, as one may add another.
    for (std::size_t index = 0; index < turnoverFunctions_.size();)
      exception.attempt([&] { turnoverFunctions_[index++](turnover); });
  }
  exception.rethrow();
  while (!cues_.empty()) {
    const auto [function, cue] = std::move(cues_.front());
    cues_.pop_front();
    function->call(cue);
  }
}

OneAtATime::OneAtATime(bool& isBusy, std::string_view call) : isBusy_(&isBusy) {
  if (std::exchange(isBusy, true)) throw Error(formatted("cannot call {} from a function that it has called", call));
}

}  // namespace rondel::detail
