#include "lifecycle/state.hpp"

namespace rondel::detail {

void enqueue(Runtime& world, Handle target, const Name& keyword, PayloadRef movable, Payload* extras) {
  State& state = stateOf(world);
  if (idle(state)) {
    dispatch(&state, target, keyword, movable, extras);
    return;
  }
  if (const Frame* frame = innermostDispatch(state)) {
    Backlog& backlog = state.backlog;
    backlog.queuers.at(backlog.queued++ % backlog.queuers.size()) = {frame->self, topicOf(*frame->step).info.keyword,
                                                                     frame->step->component};
  }
  countEvent(state);

  const Topic* topic = state.vocabulary.findTopic(keyword);
  QueuedEvent event{
      .target = target, .keyword = topic != nullptr ? topic->info.keyword : Symbol(keyword), .payload = movable};
  if (movable.tag != nullptr) {
    const TypePtr& type = movable.tag->type();
    if (topic != nullptr) checkPayload(keyword, topic->info.payload, type);
    event.box = PayloadBox(type);
    type->lifetime.assign(*type, event.box.data(), movable.data);
  }
  if (extras != nullptr && !extras->empty()) {
    event.extras = state.backlog.queue.borrowExtras();
    event.extras = *extras;
  }
  if (state.tracing())
    state.trace({.kind = TraceEntry::Kind::queued, .entity = state.entity(target), .keyword = keyword.view()});
  state.backlog.queue.push(std::move(event));
}

void runQueue(State& state) {
  while (!state.backlog.queue.empty()) {
    QueuedEvent event = state.backlog.queue.pop();
    if (event.payload.tag != nullptr) event.payload.data = event.box.data();
    dispatch(&state, event.target, event.keyword, event.payload, event.extras.empty() ? nullptr : &event.extras);
    if (!event.extras.empty()) state.backlog.queue.returnExtras(std::move(event.extras));
  }
}

}  // namespace rondel::detail
