// The careful way through a chain, one step at a time. The quick way is inline, in detail/dispatch.hpp.

#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"
#include "lifecycle/state.hpp"

namespace rondel::detail {
namespace {

using Kind = TraceEntry::Kind;

void trace(Frame& frame, Kind kind, const Step& step, std::string_view text = {}) {
  if (!frame.world->tracing()) return;
  const Event<> event(frame);
  stateOf(*frame.world)
      .trace({kind, event.self(), &event, event.keyword(), step.component.view(), step.priority, text});
}

bool wasLost(const Frame& frame, const Step& step) {
  if (step.handler == nullptr || step.handler->pass) return false;
  const auto& losses = stateOf(*frame.world).backlog.losses;
  for (std::uint32_t link = frame.lost; link != 0; link = losses[link - 1].next) {
    if (losses[link - 1].pool == step.pool) return true;
  }
  return false;
}

/// Why a step does not get its turn, or null if it does.
const char* reasonToSkip(const Frame& frame, const Step& step) {
  if ((frame.flags & Frame::ended) != 0) return "destroyed";
  if ((frame.flags & Frame::changed) != 0 && wasLost(frame, step)) return "removed";
  if ((frame.flags & Frame::stopped) != 0 && !step.always) return "stopped";
  return nullptr;
}

template <class Run>
void takeStep(Frame& frame, const Step& step, Run run) {
  if (const char* reason = reasonToSkip(frame, step)) {
    trace(frame, Kind::handlerSkipped, step, reason);
    return;
  }
  frame.step = &step;
  if (frame.world->tracing())
    trace(frame, Kind::handlerBegan, step, step.handler != nullptr ? step.handler->origin : "");
  run();
  trace(frame, Kind::handlerEnded, step);
}

void takeSteps(Frame& frame, const Step* step, Subscriptions listeners) {
  const auto componentsUntil = [&](auto done) {
    for (; !done(); ++step) takeStep(frame, *step, [&] { step->run(frame, step); });
  };
  for (const auto& listener : listeners) {
    componentsUntil([&] { return runsFirst(*listener, step); });
    if (listener->connected()) takeStep(frame, listener->step, [&] { listener->call(frame); });
  }
  componentsUntil([&] { return step == nullptr || step->run == nullptr; });
}

void takeTracedSteps(Frame& frame, const Step* first, Subscriptions listeners) {
  const Step& opening = *frame.step;
  trace(frame, Kind::dispatchBegan, opening);
  try {
    takeSteps(frame, first, listeners);
  } catch (...) {
    trace(frame, Kind::dispatchEnded, opening, "threw");
    throw;
  }
  trace(frame, Kind::dispatchEnded, opening);
}

/// Lets the inline path take this keyword with this payload type from now on. `chains` gets an entry for each shape.
void cacheChains(State& state, const Name& keyword, const TypeTag* payloadTag, std::vector<Chain>& chains) {
  chains.resize(state.shapes.count());
  state.chainCache.at(keyword.hash()) = {chainKey(keyword, payloadTag), chains.data()};
}

/// Lets `data` fill a payload struct, dispatches that, and writes the results back.
Outcome dispatchByName(State& state, Handle target, Topic& topic, Payload* data) {
  const TypePtr type = topic.info.payload;
  PayloadBox box(type);
  if (data == nullptr) return dispatchTopic(state, target, topic, box.data(), nullptr);

  for (const auto& [name, value] : *data) {
    try {
      if (const Field* field = type->findField(name)) field->write(box.data(), value);
    } catch (const Error& error) {
      throw Error(formatted("cannot dispatch {}: {}", quote(topic.info.keyword.view()), error.what()));
    }
  }
  const Outcome outcome = dispatchTopic(state, target, topic, box.data(), data);
  for (const Field& field : type->fields) data->set(field.name, field.read(box.data()));
  return outcome;
}

}  // namespace

void resume(Frame& frame) {
  const Step* step = frame.step + 1;
  if (frame.flags == Frame::stopped) {
    while (step->run != nullptr && !step->always) ++step;
    if (step->run == nullptr) return;
  }
  takeSteps(frame, step, {});
}

Outcome dispatchTopic(State& state, Handle target, Topic& topic, void* payload, Payload* extras) {
  if (!state.alive(target)) return {};
  const auto [enter, first] = topic.chainOf(state.slots[target.slot]);
  const SubscriptionList listeners = state.listeners.of(target.slot, topic);
  if (!listeners && !state.tracing())
    return first != nullptr ? enter(state, target, first, payload, extras) : Outcome();

  Frame frame{.world = &state,
              .self = target,
              .payload = payload,
              .step = &topic.opening,
              .extras = extras,
              .flags = Frame::stepping};
  if (state.tracing() && state.gameIsCalling()) trace(frame, Kind::callsDispatch, topic.opening);
  if (first == nullptr && !listeners) {
    // Untraced, it would not have begun, so it counts towards no limit.
    takeTracedSteps(frame, nullptr, {});
    return {};
  }
  push(state, frame);
  try {
    takeTracedSteps(frame, first, listeners ? Subscriptions(*listeners) : Subscriptions());
  } catch (...) {
    abandon(frame);
    throw;
  }
  pop(state, frame);
  return Outcome(frame.stoppedBy);
}

Outcome dispatchCarefully(Runtime& world, Handle target, const Name& keyword, PayloadRef payload, Payload* extras) {
  State& state = stateOf(world);
  Topic* topic = state.vocabulary.findTopic(keyword);
  if (topic == nullptr && !state.tracing()) {
    cacheChains(state, keyword, payload.tag, state.noChains);
    return {};
  }
  if (topic == nullptr) {
    // It is there for the trace alone, so the world must not learn its payload type.
    Topic unknown;
    unknown.info = {.keyword = keyword, .payload = payload.tag != nullptr ? payload.tag->type() : nullptr};
    unknown.opening.channel = &unknown;
    return dispatchTopic(state, target, unknown, payload.data, extras);
  }
  if (payload.tag == nullptr && topic->info.payload) return dispatchByName(state, target, *topic, extras);

  if (payload.tag != nullptr && topic->payloadTag != payload.tag)
    state.vocabulary.topic(keyword, payload.tag->type()).payloadTag = payload.tag;
  cacheChains(state, keyword, payload.tag, topic->chains);
  return dispatchTopic(state, target, *topic, payload.data, extras);
}

void addDefaults(Runtime* world, Name keyword, Payload& extras) {
  const Topic* topic = world != nullptr ? stateOf(*world).vocabulary.findTopic(keyword) : nullptr;
  if (topic == nullptr) return;
  for (const Field& extra : topic->info.extras) {
    if (!extras.has(extra.name)) extras.set(extra.name, extra.initial);
  }
}

Outcome dispatchData(Runtime* world, Handle target, Name keyword, Payload& data) {
  addDefaults(world, keyword, data);
  return world != nullptr ? dispatchCarefully(*world, target, keyword, {}, &data) : Outcome();
}

}  // namespace rondel::detail
