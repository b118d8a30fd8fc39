#include <rondel/core/detail/extras.hpp>

#include "dispatch/dispatcher.hpp"
#include "registry/catalog.hpp"

namespace rondel::detail {

void enqueue(WorldView& world, Handle subject, const Name& keyword, PayloadRef movable, Payload* extras) {
  if (idle(world)) {
    dispatch(&world, subject, keyword, movable, extras);
    return;
  }
  Dispatcher& dispatcher = *world.dispatcher;
  if (const Frame* frame = innermostDispatch(world)) {
    dispatcher.queuers.at(dispatcher.queued++ % dispatcher.queuers.size()) = {
        frame->subject, frame->step->channel->info.keyword, frame->step->storage->name};
  }
  world.pending = Pending::yes;
  if (!countEvent(world)) return;

  const Channel* channel = dispatcher.channels.find(keyword);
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
  dispatcher.deferred.queue.push(std::move(event));
}

void runQueue(Dispatcher& dispatcher) {
  while (!dispatcher.deferred.queue.empty()) {
    QueuedEvent event = dispatcher.deferred.queue.pop();
    if (event.payload.tag != nullptr) event.payload.data = event.box.data();
    dispatch(&dispatcher.world, event.target, event.keyword, event.payload,
             event.extras.empty() ? nullptr : &event.extras);
    if (!event.extras.empty()) returnExtras(dispatcher.world, std::move(event.extras));
  }
}

}  // namespace rondel::detail
