// Finds the route for a keyword that the inline code did not find in the cache, and dispatches values by name.

#include "dispatch/dispatcher.hpp"

#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

/// `follow`, in a preview too.
Outcome takeRoute(const Route& route, WorldView& world, Handle subject, void* payload, Payload* extras) {
  if (((route.words[subject.slot] & route.bits) | route.forced) != 0) willWrite(world, subject.slot);
  return follow(route, world, subject, payload, extras);
}

/// Lets `data` fill a payload struct, dispatches that, and writes the results back.
Outcome dispatchByName(WorldView& world, Handle subject, Channel& channel, Payload* data) {
  const TypePtr type = channel.info.payload;
  PayloadBox box(type);
  if (data == nullptr) return dispatchOn(channel, world, subject, box.data(), nullptr);

  for (const auto& [name, value] : *data) {
    try {
      if (const Field* field = type->findField(name)) field->write(box.data(), value);
    } catch (const Error& error) {
      throw Error(formatted("cannot dispatch {}: {}", quote(channel.info.keyword.view()), error.what()));
    }
  }
  const Outcome outcome = dispatchOn(channel, world, subject, box.data(), data);
  for (const Field& field : type->fields) data->set(field.name, field.read(box.data()));
  return outcome;
}

/// The channel is there for the trace alone, so that the world does not learn the keyword's payload type.
RONDEL_NOINLINE Outcome traceUnknown(WorldView& world, Handle subject, const Name& keyword, PayloadRef payload,
                                     Payload* extras) {
  Channel unknown(world, {}, world.dispatcher->channels.slab);
  unknown.table = std::make_unique<HandlerTable>();
  unknown.table->channel = &unknown;
  unknown.table->column = &world.dispatcher->slots.column(0);
  unknown.table->runner = unknown.table.get();
  unknown.info = {.keyword = keyword, .payload = payload.tag != nullptr ? payload.tag->type() : nullptr};
  return dispatchOn(unknown, world, subject, payload.data, extras);
}

Outcome dispatchUncached(WorldView& world, Handle subject, const Name& keyword, PayloadRef payload, Payload* extras) {
  Channels& channels = world.dispatcher->channels;
  Channel* channel = channels.find(keyword);
  if (channel == nullptr && world.tracing) return traceUnknown(world, subject, keyword, payload, extras);
  if (channel != nullptr && payload.tag == nullptr && channel->info.payload)
    return dispatchByName(world, subject, *channel, extras);
  if (channel != nullptr && payload.tag != nullptr && channel->payloadTag != payload.tag)
    channels.get(keyword, payload.tag->type()).payloadTag = payload.tag;
  const Route route = routeOf(world, channel);
  // A death always comes this way, so that `seeWritesBefore` hears of it.
  if (!tellsOfDeath(channel)) world.routes.set(keyword.hash(), routeKey(keyword, payload.tag), route);
  return world.wordOf(subject) != nullptr ? takeRoute(route, world, subject, payload.data, extras) : Outcome();
}

/// If the game sends `died` itself after a write of its own, that is the only one. A `died` that comes from the queue,
/// in the world's own work, says nothing of writes since it was queued.
void seeWritesBefore(WorldView& world, Handle subject, const Name& keyword) {
  const Dispatcher& dispatcher = *world.dispatcher;
  if ((world.hasUnseenWrites || !dispatcher.tracers.isInOwnWork()) && tellsOfDeath(dispatcher.channels.find(keyword)) &&
      world.alive(subject))
    world.store->noteDeath(subject.slot);
  seeWrites(world);
}

}  // namespace

void Dispatcher::refreshConcerns() {
  if (world.tracing == tracers.empty()) world.routes.clear();
  world.tracing = !tracers.empty();
  world.tracesWrites = tracers.anyFollowsWrites();
  world.refreshDirectSlots();
  world.concerns = world.tracing || world.keepsGrid || world.previews != 0 ? Concern::both : lastingConcerns;
}

Outcome dispatchOn(Channel& channel, WorldView& world, Handle subject, void* payload, Payload* extras) {
  seeWrites(world);
  return world.alive(subject) ? takeRoute(routeOf(world, &channel), world, subject, payload, extras) : Outcome();
}

Outcome findAndDispatch(WorldView& world, Handle subject, const Name& keyword, PayloadRef payload, Payload* extras) {
  seeWritesBefore(world, subject, keyword);
  if (world.wordOf(subject) == nullptr) return {};
  for (const auto* cached : {&world.routes.first(keyword.hash()), &world.routes.second(keyword.hash())}) {
    if (cached->key == routeKey(keyword, payload.tag))
      return takeRoute(cached->value, world, subject, payload.data, extras);
  }
  return dispatchUncached(world, subject, keyword, payload, extras);
}

void addDefaults(WorldView* world, Name keyword, Payload& extras) {
  const Channel* channel = world != nullptr ? world->dispatcher->channels.find(keyword) : nullptr;
  if (channel == nullptr) return;
  for (const Field& extra : channel->info.extras) {
    if (extras.has(extra.name)) continue;
    const Value* followed = extra.follows.empty() ? nullptr : extras.find(extra.follows);
    if (extra.follows.empty() || followed != nullptr)
      extras.set(extra.name, followed != nullptr ? *followed : extra.initial);
  }
}

Outcome dispatchData(WorldView* world, Handle subject, Name keyword, Payload& data) {
  addDefaults(world, keyword, data);
  if (world != nullptr) seeWritesBefore(*world, subject, keyword);
  return world != nullptr ? dispatchUncached(*world, subject, keyword, {}, &data) : Outcome();
}

}  // namespace rondel::detail
