// Finds the way from a keyword to an entity's steps. There are three, from the quickest: a table alone; a table with a
// few guests; and a list of all the steps, which serves any chain and is the one that tells tracers.

#include "dispatch/dispatcher.hpp"

#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

using Kind = TraceEntry::Kind;

/// Why a step does not get its turn, or null if it does.
const char* reasonToSkip(const Frame& frame, const Step& step) {
  if ((frame.flags & Frame::ended) != 0) return "destroyed";
  if ((frame.flags & Frame::changed) != 0 && wasLost(frame, step)) return "removed";
  if ((frame.flags & Frame::stopped) != 0 && !step.always) return "stopped";
  return nullptr;
}

void trace(Frame& frame, Kind kind, const Step& step, std::string_view text = {}) {
  if (!frame.world->tracing) return;
  const Event<> event(frame, frame.subject);
  frame.world->dispatcher->tracers.tell(
      {kind, event.self(), &event, event.keyword(), step.storage->name.view(), step.priority, text});
}

/// An entity's whole chain, on top of `Dispatcher::listed` for as long as this lives.
class StepList {
 public:
  StepList(Dispatcher& dispatcher, const Channel& channel, std::uint32_t slot)
      : all_(&dispatcher.listed), first_(all_->size()) {
    ChainPlace place{&channel, slot};
    while (const Step* step = nextStep(place)) all_->push_back(step);
    end_ = all_->size();
  }
  StepList(const StepList&) = delete;
  StepList& operator=(const StepList&) = delete;
  ~StepList() { all_->resize(first_); }

  [[nodiscard]] bool empty() const { return first_ == end_; }

  void run(Frame& frame) const {
    for (std::size_t index = first_; index < end_; ++index) {
      const Step& step = *(*all_)[index];
      if (step.gone) continue;
      if (const char* reason = reasonToSkip(frame, step)) {
        if (isConnected(step)) trace(frame, Kind::handlerSkipped, step, reason);
        continue;
      }
      frame.step = &step;
      const bool isTold = frame.world->tracing && isConnected(step);
      if (isTold)
        trace(frame, Kind::handlerBegan, step, step.handler != nullptr ? std::string_view(step.handler->origin) : "");
      runStep(frame, step, frame.subject.slot, frame.payload);
      if (isTold) trace(frame, Kind::handlerEnded, step);
    }
  }

 private:
  std::vector<const Step*>* all_;
  std::size_t first_;
  std::size_t end_ = 0;
};

Outcome enterListed(WorldView& world, Handle subject, const StepTable& table, void* payload, Payload* extras,
                    Mask /*due*/) {
  if (!world.alive(subject)) return {};
  const StepList list(*world.dispatcher, *table.channel, subject.slot);
  // Stands in as the running step until the first handler does.
  static const StorageView nameless;
  const Step opening{.storage = &nameless, .channel = table.channel};
  Frame outside{.world = &world, .subject = subject, .payload = payload, .step = &opening, .extras = extras};
  if (world.tracing && world.dispatcher->tracers.gameIsCalling()) trace(outside, Kind::callsDispatch, opening);

  const auto run = [&](Frame& frame) {
    frame.step = &opening;
    trace(frame, Kind::dispatchBegan, opening);
    try {
      list.run(frame);
    } catch (...) {
      trace(frame, Kind::dispatchEnded, opening, "threw");
      throw;
    }
    trace(frame, Kind::dispatchEnded, opening);
  };
  if (!list.empty()) return inFrame(world, subject, payload, extras, run);
  run(outside);  // An empty chain gets no frame on any way, so it counts towards no limit.
  return {};
}

RONDEL_NOINLINE void placeAmongSteps(Guest& guest, const Channel& channel) {
  guest.earlier = 0;
  guest.layout = channel.layout;
  if (channel.tables.empty()) return;
  const HandlerTable& table = *channel.tables.front();
  forSlots(0, table.bits,
           [&](std::uint32_t bit) { guest.earlier |= runsBefore(table.steps[bit], guest) ? bitOf(bit) : 0; });
}

/// A guest, and the steps of the table that run between it and the guest before.
struct Visit {
  const Guest* guest;
  Mask before;
};

RONDEL_INLINE Visit visitOf(Guest& guest, const Channel& channel, Mask& due) {
  if (guest.layout != channel.layout) [[unlikely]] {
    placeAmongSteps(guest, channel);
  }
  const Mask before = due & guest.earlier;
  due ^= before;
  return {&guest, before};
}

template <std::size_t Count>
RONDEL_INLINE Outcome runVisits(WorldView& world, Handle subject, const StepTable& table, void* payload,
                                Payload* extras, std::span<const Visit, Count> visits, Mask afterLast) {
  return inFrame(world, subject, payload, extras, [&](Frame& frame) {
    const auto runSteps = [&](Mask due) {
      if (due != 0 && frame.flags == 0) due = table.run(frame, table, due);
      if (due != 0) resume(frame, table.steps, due);
    };
    for (const auto& [guest, before] : visits) {
      runSteps(before);
      if (!guest->gone && (frame.flags == 0 || reasonToSkip(frame, *guest) == nullptr))
        runStep(frame, *guest, subject.slot, payload);
    }
    runSteps(afterLast);
  });
}

RONDEL_NOINLINE RONDEL_FLATTEN Outcome enterWithSeveral(WorldView& world, Handle subject, const StepTable& table,
                                                        void* payload, Payload* extras, Mask due) {
  const Channel& channel = *table.channel;
  std::span<Guest* const> own = channel.guestsOf(subject.slot);
  std::span<Guest* const> common = channel.commonGuests.all();
  std::array<Visit, 8> visits;
  if (own.size() + common.size() > visits.size()) return enterListed(world, subject, table, payload, extras, due);
  std::size_t count = 0;
  while (!own.empty() || !common.empty()) {
    // Among equals an entity's own guests come first.
    auto& from = common.empty() || (!own.empty() && own.front()->priority >= common.front()->priority) ? own : common;
    visits[count++] = visitOf(*from.front(), channel, due);
    from = from.subspan(1);
  }
  return runVisits(world, subject, table, payload, extras, std::span<const Visit>(visits.data(), count), due);
}

RONDEL_FLATTEN Outcome enterWithGuests(WorldView& world, Handle subject, const StepTable& table, void* payload,
                                       Payload* extras, Mask due) {
  const Channel& channel = *table.channel;
  const GuestList* list = channel.guests.find(subject.slot);
  if (list == nullptr && channel.commonGuests.empty()) {
    if (channel.guestCount == 0) world.routes.clear();  // The last guest has left, so the route can be direct again.
    return due != 0 ? table.enter(world, subject, table, payload, extras, due) : Outcome();
  }
  if (list == nullptr && due == 0 && !world.alive(subject)) return {};
  Guest* only = list == nullptr ? channel.commonGuests.only : channel.commonGuests.empty() ? list->only : nullptr;
  if (only == nullptr) return enterWithSeveral(world, subject, table, payload, extras, due);
  const std::array visit{visitOf(*only, channel, due)};
  return runVisits(world, subject, table, payload, extras, std::span<const Visit, 1>(visit), due);
}

/// The one place that chooses among the three ways. A null channel is a keyword that the world does not know.
Route routeOf(const WorldView& world, const Channel* channel) {
  Route route{.words = world.slotWords.data()};
  if (channel == nullptr) return route;
  route.table = &channel->noTable;
  if (!channel->tables.empty()) {
    const HandlerTable& table = *channel->tables.front();
    route = {.words = table.column->data(), .bits = table.bits, .enter = table.enter, .table = &table};
  }
  const bool isListed = world.tracing || channel->tables.size() > 1;
  if (isListed || channel->guestCount != 0) {
    route.forced = 1;
    route.enter = isListed ? &enterListed : &enterWithGuests;
  }
  return route;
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
  Channel unknown;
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
  world.routes.set(keyword.hash(), routeKey(keyword, payload.tag), route);
  return world.wordOf(subject) != nullptr ? follow(route, world, subject, payload.data, extras) : Outcome();
}

}  // namespace

void Dispatcher::refreshConcerns() {
  if (world.tracing == tracers.empty()) world.routes.clear();
  world.tracing = !tracers.empty();
  world.concerns = otherConcerns | guests.commonConcerns() | (world.tracing ? Concern::both : 0);
}

void resume(Frame& frame, const Step* steps, Mask due) {
  forSlots(0, due, [&](std::uint32_t bit) {
    if (reasonToSkip(frame, steps[bit]) == nullptr) runStep(frame, steps[bit], frame.subject.slot, frame.payload);
  });
}

Outcome dispatchOn(Channel& channel, WorldView& world, Handle subject, void* payload, Payload* extras) {
  return world.alive(subject) ? follow(routeOf(world, &channel), world, subject, payload, extras) : Outcome();
}

Outcome findAndDispatch(WorldView& world, Handle subject, const Name& keyword, PayloadRef payload, Payload* extras) {
  const auto& cached = world.routes.second(keyword.hash());
  return cached.key == routeKey(keyword, payload.tag) ? follow(cached.value, world, subject, payload.data, extras)
                                                      : dispatchUncached(world, subject, keyword, payload, extras);
}

void addDefaults(WorldView* world, Name keyword, Payload& extras) {
  const Channel* channel = world != nullptr ? world->dispatcher->channels.find(keyword) : nullptr;
  if (channel == nullptr) return;
  for (const Field& extra : channel->info.extras) {
    if (!extras.has(extra.name)) extras.set(extra.name, extra.initial);
  }
}

Outcome dispatchData(WorldView* world, Handle subject, Name keyword, Payload& data) {
  addDefaults(world, keyword, data);
  return world != nullptr ? dispatchUncached(*world, subject, keyword, {}, &data) : Outcome();
}

}  // namespace rondel::detail
