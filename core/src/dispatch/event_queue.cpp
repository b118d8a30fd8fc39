#include <rondel/core/detail/extras.hpp>

#include "dispatch/dispatcher.hpp"
#include "registry/catalog.hpp"

namespace rondel::detail {
namespace {

void deliver(WorldView& world, QueuedEvent& event) {
  if (event.payload.tag != nullptr) event.payload.data = event.box.data();
  dispatch(&world, event.target, event.keyword, event.payload, event.extras.empty() ? nullptr : &event.extras);
  if (!event.extras.empty()) returnExtras(world, std::move(event.extras));
}

}  // namespace

void EventQueue::pushLastWords(QueuedEvent event) {
  const std::uint32_t page = pageOf(event.target.slot);
  if (page >= newest_.size()) newest_.resize(page + 1);
  if (newest_[page] == 0) pagesWithLastWords_.push_back(page);
  event.older = std::exchange(newest_[page], static_cast<std::uint32_t>(events_.size() + 1));
  push(std::move(event));
}

std::optional<QueuedEvent> EventQueue::takeLastWords(Handle entity) {
  const std::uint32_t page = pageOf(entity.slot);
  QueuedEvent* earliest = nullptr;
  for (std::uint32_t link = page < newest_.size() ? newest_[page] : 0; link > head_; link = events_[link - 1].older) {
    if (events_[link - 1].target == entity) earliest = &events_[link - 1];
  }
  if (earliest == nullptr) return std::nullopt;
  // What stays in its place reaches nobody.
  return std::exchange(*earliest, {.keyword = earliest->keyword, .older = earliest->older});
}

void enqueue(WorldView& world, Handle subject, const Name& keyword, PayloadRef movable, Payload* extras) {
  Dispatcher& dispatcher = *world.dispatcher;
  const Channel* channel = dispatcher.channels.find(keyword);
  // A death goes first, so that a modifier which fails over it cannot lose it.
  const bool isDeath = tellsOfDeath(channel);
  if (isDeath && world.alive(subject)) world.store->noteDeath(subject.slot);
  if (!isDeath) seeWrites(world);
  if (!world.alive(subject)) return;
  if (idle(world)) {
    dispatch(&world, subject, keyword, movable, extras);
    return;
  }
  if (const Frame* frame = innermostDispatch(world)) {
    dispatcher.queuers.at(dispatcher.queued++ % dispatcher.queuers.size()) = {
        frame->subject, frame->step->channel->info.keyword, frame->step->storage->name};
  }
  world.pending = Pending::anything;
  if (!countEvent(world)) return;

  QueuedEvent event{
      .target = subject, .keyword = channel != nullptr ? channel->info.keyword : Symbol(keyword), .payload = movable};
  if (movable.tag != nullptr) {
    const TypePtr& type = movable.tag->type();
    if (channel != nullptr) checkPayload(keyword, channel->info.payload, type);
    event.box = PayloadBox(type);
    type->lifetime.assign(*type, event.box.data(), movable.data);
  }
  if (extras != nullptr && !extras->empty()) {
    event.extras = borrowExtras(world);
    event.extras = *extras;
  }
  if (world.tracing)
    dispatcher.tracers.tell({.kind = TraceEntry::Kind::queued, .entity = {world, subject}, .keyword = keyword.view()});
  if (isDeath) {
    dispatcher.deferred.queue.pushLastWords(std::move(event));
  } else {
    dispatcher.deferred.queue.push(std::move(event));
  }
}

RONDEL_NOINLINE void runQueue(Dispatcher& dispatcher, FirstException& exception) {
  EventQueue& queue = dispatcher.deferred.queue;
  while (!queue.empty()) {
    if (dispatcher.hasRunAway() && exception.happened()) return queue.clear();
    QueuedEvent event = queue.pop();
    exception.attempt([&] { deliver(dispatcher.world, event); });
  }
}

void runLastWords(Dispatcher& dispatcher, Handle entity, FirstException& exception) {
  for (EventQueue* queue : {dispatcher.deferred.queueOutsidePass, &dispatcher.deferred.queue}) {
    while (std::optional<QueuedEvent> event = queue != nullptr ? queue->takeLastWords(entity) : std::nullopt) {
      const Tracers::OwnWork work(dispatcher.tracers);
      exception.attempt([&] { deliver(dispatcher.world, *event); });
    }
  }
}

}  // namespace rondel::detail
