// The ways through a chain. A table's runner serves an entity that has only bits. Any other chain is merged from the
// bits and the subscribers, and is run carefully if what each step writes must be seen, or tracers must be told.

#include <algorithm>

#include "dispatch/dispatcher.hpp"

namespace rondel::detail {
namespace {

using Kind = TraceEntry::Kind;

void trace(Frame& frame, Kind kind, const Link& link, std::string_view text = {}) {
  if (!frame.world->tracing) return;
  const Event<> event(frame, link.holder);
  frame.world->dispatcher->tracers.tell(
      {kind, event.self(), &event, event.keyword(), link.step->storage->name.view(), link.priority, text});
}

/// Why a step does not get its turn, or null if it does. It is empty for a subscriber that has left the chain.
const char* reasonToSkip(const Frame& frame, const Link& link) {
  const Step& step = *link.step;
  const bool isLost = (frame.flags & Frame::changed) != 0 && wasLost(frame, link);
  if (frame.world->dispatcher->subscriptions.isFromOutside(step)) return "";
  if (isLost && (step.hearsOthers || step.handler == nullptr)) return "";
  if ((frame.flags & Frame::ended) != 0) return "destroyed";
  if (isLost) return "removed";
  return (frame.flags & Frame::stopped) != 0 && !step.always ? "stopped" : nullptr;
}

RONDEL_INLINE void call(Frame& frame, const Link& link) {
  const Step& step = *link.step;
  frame.step = &step;
  frame.holder = link.holder;
  step.run(
      step.handler != nullptr ? static_cast<void*>(step.storage->address(link.holder.slot)) : const_cast<Step*>(&step),
      frame.payload, frame);
}

/// Runs a step of a frame that has a flag, or whose holder is exposed, if it still gets its turn.
RONDEL_NOINLINE void runCarefully(Frame& frame, const Link& link) {
  WorldView& world = *frame.world;
  const Step& step = *link.step;
  if ((frame.flags & Frame::wrote) != 0) endStep(frame);
  if (const char* reason = reasonToSkip(frame, link)) {
    if (world.tracing && *reason != 0 && isConnected(step)) trace(frame, Kind::handlerSkipped, link, reason);
    return;
  }
  willWrite(world, link.holder.slot);
  frame.step = &step;
  frame.holder = link.holder;
  const bool isTold = world.tracing && isConnected(step);
  if (isTold)
    trace(frame, Kind::handlerBegan, link, step.handler != nullptr ? std::string_view(step.handler->origin) : "");
  if ((step.handler == nullptr || step.handler->mayWrite) &&
      (world.dispatcher->isExposed(link.holder.slot) || world.dispatcher->isExposed(frame.subject.slot)))
    openStep(frame);
  call(frame, link);
  if ((frame.flags & Frame::wrote) != 0) endStep(frame);
  frame.holder = frame.subject;
  if (isTold) trace(frame, Kind::handlerEnded, link);
}

Link ownLink(const Frame& frame, const Step& step) { return {&step, frame.subject, step.priority, frame.subject.slot}; }

/// The entity that a value of the payload names.
Handle entityIn(const Channel::ByValue& heard, const void* payload, const Payload* extras) {
  if (heard.field != nullptr && payload != nullptr)
    return bitsAt<Handle>(static_cast<const std::byte*>(payload) + heard.field->offset);
  const Value* given = extras != nullptr ? extras->find(heard.value) : nullptr;
  return given != nullptr && given->kind() == Value::Kind::entity ? given->as<Handle>() : Handle{};
}

RONDEL_INLINE bool precedes(const Dispatcher& dispatcher, const Step& own, const Link& link) {
  if (own.priority != link.priority) [[likely]] {
    return own.priority > link.priority;
  }
  return link.step->hearsOthers || dispatcher.subscriptions.runsBefore({&own, link.holder, own.priority, 0}, link);
}

/// Calls `own(step)` for each step that has a bit in `due`, and `other(link)` for each subscriber, in running order.
template <class Links, class Own, class Other>
RONDEL_INLINE void forMerged(const Dispatcher& dispatcher, const Step* steps, Mask due, const Links& links, Own own,
                             Other other) {
  for (const Link& link : links) {
    for (; due != 0 && precedes(dispatcher, steps[firstPlace(due)], link); due &= due - 1) own(steps[firstPlace(due)]);
    other(link);
  }
  for (; due != 0; due &= due - 1) own(steps[firstPlace(due)]);
}

/// A copy of an entity's subscribers for one keyword, as they are when a dispatch starts.
class Subscribed {
 public:
  RONDEL_INLINE Subscribed(Dispatcher& dispatcher, const Channel& channel, std::uint32_t slot, const void* payload,
                           const Payload* extras)
      : dispatcher_(&dispatcher) {
    links_ = inPlace.data();  // NOLINT(cppcoreguidelines-prefer-member-initializer): clang would take it for a read.
    const std::span<const Subscriber> own = channel.subscribers[slot];
    if (own.size() > few) makeRoom(own.size());
    Link* end = links_;
    for (const Subscriber& subscriber : own) *end++ = dispatcher.subscriptions.linkOf(subscriber, slot);
    size_ = own.size();
    if (channel.common.rows[0].what != Subscriber::nobody) add(channel.common[0], 0);
    if (channel.audience.isHeardByValue) addByValue(channel, payload, extras);
  }
  Subscribed(const Subscribed&) = delete;
  Subscribed& operator=(const Subscribed&) = delete;
  ~Subscribed() = default;

  [[nodiscard]] std::span<const Link> links() const { return {links_, size_}; }

 private:
  static constexpr std::size_t few = 12;

  /// Merges them in from the back.
  RONDEL_NOINLINE void add(std::span<const Subscriber> subscribers, std::uint32_t host) {
    if (size_ + subscribers.size() > few) makeRoom(subscribers.size());
    Link* old = links_ + size_;
    size_ += subscribers.size();
    Link* free = links_ + size_;
    for (auto subscriber = subscribers.rbegin(); subscriber != subscribers.rend(); ++subscriber) {
      const Link link = dispatcher_->subscriptions.linkOf(*subscriber, host);
      while (old != links_ && dispatcher_->subscriptions.runsBefore(link, old[-1])) *--free = *--old;
      *--free = link;
    }
  }
  RONDEL_NOINLINE void addByValue(const Channel& channel, const void* payload, const Payload* extras) {
    for (const Channel::ByValue& heard : channel.byValue) {
      const Handle entity = entityIn(heard, payload, extras);
      if (dispatcher_->world.alive(entity)) add((*heard.lists)[entity.slot], entity.slot);
    }
  }
  RONDEL_NOINLINE void makeRoom(std::size_t more) {
    const Frame* below = dispatcher_->world.top;
    const std::size_t level = below != nullptr ? below->level + 1 : 0;
    if (level >= dispatcher_->longChains.size()) dispatcher_->longChains.resize(level + 1);
    std::vector<Link>& links = dispatcher_->longChains[level];
    if (links_ == inPlace.data()) links.assign(links_, links_ + size_);
    links.resize(size_ + more);
    links_ = links.data();
  }

  Dispatcher* dispatcher_;
  /// In a union, as clearing it would cost each dispatch.
  union {
    std::array<Link, few> inPlace;
  };
  Link* links_ = nullptr;
  std::size_t size_ = 0;
};

/// A dispatch that tracers hear of. `each(frame, link)` runs a step, and `last()` follows the last.
template <class Each, class Last>
Outcome dispatchCarefully(Frame outside, const StepTable& table, Mask due, Each each, Last last) {
  WorldView& world = *outside.world;
  const Subscribed subscribed(*world.dispatcher, *table.channel, outside.subject.slot, outside.payload, outside.extras);
  // Stands in as the running step until the first handler does.
  static const StorageView nameless;
  const Step opening{.storage = &nameless, .channel = table.channel};
  const Link start = ownLink(outside, opening);
  outside.step = &opening;
  outside.holder = outside.subject;
  if (world.tracing && world.dispatcher->tracers.gameIsCalling()) trace(outside, Kind::callsDispatch, start);

  const auto run = [&](Frame& frame) {
    frame.step = &opening;
    trace(frame, Kind::dispatchBegan, start);
    try {
      forMerged(
          *world.dispatcher, table.steps, due, subscribed.links(),
          [&](const Step& step) { each(frame, ownLink(frame, step)); }, [&](const Link& link) { each(frame, link); });
      last();
    } catch (...) {
      trace(frame, Kind::dispatchEnded, start, "threw");
      throw;
    }
    trace(frame, Kind::dispatchEnded, start);
  };
  if (due != 0 || !subscribed.links().empty())
    return inFrame(world, outside.subject, outside.payload, outside.extras, run);
  run(outside);  // An empty chain gets no frame on either way, so it counts towards no limit.
  return {};
}

RONDEL_NOINLINE Outcome enterCarefully(WorldView& world, Handle subject, const StepTable& table, void* payload,
                                       Payload* extras, Mask due) {
  if (!world.alive(subject)) return {};
  return dispatchCarefully({.world = &world, .subject = subject, .payload = payload, .extras = extras}, table, due,
                           runCarefully, [] {});
}

Outcome enterUnlessExposed(WorldView& world, Handle subject, const StepTable& table, void* payload, Payload* extras,
                           Mask due) {
  return (world.dispatcher->isExposed(subject.slot) ? enterCarefully : table.enter)(world, subject, table, payload,
                                                                                    extras, due);
}

/// `enterCarefully`, with each step's tests left out for as long as the frame has no flag. There is at least one link.
template <class Links>
RONDEL_INLINE Outcome enterMerged(WorldView& world, Handle subject, const StepTable& table, void* payload,
                                  Payload* extras, Mask due, const Links& links) {
  const Dispatcher& dispatcher = *world.dispatcher;
  if ((world.slotWords[subject.slot] & aliveBit) == 0) return {};
  return inFrame(world, subject, payload, extras, [&](Frame& frame) RONDEL_INLINE_LAMBDA {
    if (due != 0 && precedes(dispatcher, table.steps[std::bit_width(due) - 1], links.front())) {
      due = table.run(frame, table, due);  // That may be a fusion.
    } else {
      // The steps lie too far apart for the processor to wait for all their components at once.
      forSlots(0, due & (due - 1),
               [&](std::uint32_t bit) { prefetchLine(table.steps[bit].storage->address(subject.slot)); });
      if (const Link& first = links.front(); first.step->handler != nullptr)
        prefetchLine(first.step->storage->address(first.holder.slot));
    }
    const auto own = [&](const Step& step) RONDEL_INLINE_LAMBDA {
      if (frame.flags != 0) [[unlikely]] {
        return runCarefully(frame, ownLink(frame, step));
      }
      runHandlerStep(frame, step, subject.slot, payload);
    };
    forMerged(dispatcher, table.steps, due, links, own, [&](const Link& link) RONDEL_INLINE_LAMBDA {
      if (frame.flags != 0 || dispatcher.isExposed(link.holder.slot)) [[unlikely]] {
        return runCarefully(frame, Link(link));
      }
      call(frame, link);
      if ((frame.flags & Frame::wrote) != 0) [[unlikely]] {
        endStep(frame);
      }
      frame.holder = subject;
    });
  });
}

RONDEL_NOINLINE RONDEL_FLATTEN Outcome enterWithMany(WorldView& world, Handle subject, const StepTable& table,
                                                     void* payload, Payload* extras, Mask due) {
  const Subscribed subscribed(*world.dispatcher, *table.channel, subject.slot, payload, extras);
  if (subscribed.links().empty())
    return due != 0 ? table.enter(world, subject, table, payload, extras, due) : Outcome();
  return enterMerged(world, subject, table, payload, extras, due, subscribed.links());
}

/// Most entities have no more than one subscriber of their own, and most keywords no more than one for all. Those need
/// no list.
RONDEL_FLATTEN Outcome enterWithSubscribers(WorldView& world, Handle subject, const StepTable& table, void* payload,
                                            Payload* extras, Mask due) {
  const Dispatcher& dispatcher = *world.dispatcher;
  if (dispatcher.isExposed(subject.slot)) return enterCarefully(world, subject, table, payload, extras, due);
  const Channel& channel = *table.channel;
  const Subscriber& own = channel.subscribers.rows[subject.slot];
  const Subscriber& common = channel.common.rows[0];
  if (own.what == Subscriber::several || common.what == Subscriber::several || channel.audience.isHeardByValue)
    return enterWithMany(world, subject, table, payload, extras, due);
  const Subscriptions& subscriptions = dispatcher.subscriptions;
  if (own.what != Subscriber::nobody && common.what != Subscriber::nobody) {
    std::array both{subscriptions.linkOf(own, subject.slot), subscriptions.linkOf(common, 0)};
    if (subscriptions.runsBefore(both[1], both[0])) std::swap(both[0], both[1]);
    return enterMerged(world, subject, table, payload, extras, due, both);
  }
  if (own.what == common.what) return due != 0 ? table.enter(world, subject, table, payload, extras, due) : Outcome();
  const bool isOwn = own.what != Subscriber::nobody;
  return enterMerged(world, subject, table, payload, extras, due,
                     std::array{subscriptions.linkOf(isOwn ? own : common, isOwn ? subject.slot : 0)});
}

template <class Each, class Last>
void dispatchUpdate(WorldView& world, Handle subject, Update& update, Each each, Last last) {
  const HandlerTable& table = *world.dispatcher->channels.find(events::update)->table;
  willWrite(world, subject.slot);
  dispatchCarefully({.world = &world, .subject = subject, .payload = &update}, table, table.bitsOf(subject.slot), each,
                    last);
}

}  // namespace

Route routeOf(WorldView& world, Channel* channel) {
  if (channel == nullptr) return {.words = world.slotWords.data()};
  world.dispatcher->subscriptions.start(*channel);
  const HandlerTable& table = *channel->table;
  const StepTable& runner = *table.runner;
  Route route{table.column->data(), table.bits, 0, &runner, {runner.enter, runner.enterWhole}, runner.whole};
  if (world.dispatcher->hasExposed) route.enters.fill(&enterUnlessExposed);
  if (channel->hasSubscribers) route.enters.fill(&enterWithSubscribers);
  if (world.tracing) route.enters.fill(&enterCarefully);
  route.forced = channel->hasSubscribers || world.tracing ? 1 : 0;
  return route;
}

Outcome takeRoute(const Route& route, WorldView& world, Handle subject, void* payload, Payload* extras) {
  if (world.previews == 0) return follow(route, world, subject, payload, extras);
  const Mask due = route.words[subject.slot] & route.bits;
  if ((due | route.forced) == 0) return {};
  copyForUndo(world, subject.slot);
  // Only the careful way passes over the listeners from outside, and has each holder copied.
  return route.forced == 0 ? follow(route, world, subject, payload, extras)
                           : enterCarefully(world, subject, *route.table, payload, extras, due);
}

void updateSome(WorldView& world, Handle subject, Update& update, const std::function<bool(const Step&)>& wanted) {
  const auto each = [&](Frame& frame, const Link& link) {
    if (reasonToSkip(frame, link) == nullptr && wanted(*link.step)) runCarefully(frame, link);
  };
  dispatchUpdate(world, subject, update, each, [] {});
}

void updateWorldEntity(WorldView& world, Update& update, const std::function<void()>& beforeQueue) {
  ChainErrors errors(world);
  const auto each = [&](Frame& frame, const Link& link) {
    errors.run([&] {
      try {
        runCarefully(frame, link);
      } catch (...) {
        world.dispatcher->dropRunaway();
        throw;
      }
    });
  };
  dispatchUpdate(world, world.handleAt(0), update, each, [&] {
    beforeQueue();
    errors.rethrow();
  });
}

void resume(Frame& frame, const StepTable& table, Mask due) {
  if ((frame.flags & Frame::stopped) != 0) due &= table.always;
  forSlots(0, due, [&](std::uint32_t bit) { runCarefully(frame, ownLink(frame, table.steps[bit])); });
}

}  // namespace rondel::detail
