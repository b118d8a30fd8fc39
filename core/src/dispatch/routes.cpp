// The ways through a chain. A table's runner serves an entity that has only bits. Any other chain is merged from the
// bits and the subscribers. Once its frame has a flag, each step is run carefully.

#include <algorithm>
#include <ranges>

#include "dispatch/dispatcher.hpp"

namespace rondel::detail {
namespace {

using Kind = TraceEntry::Kind;

/// In a world of so many slots, a unit's components are seldom in the processor's nearer caches.
constexpr std::size_t manySlots = 65'536;

/// A frame always has a step. Before a traced dispatch's first, that is a stand-in, and this is its storage.
const StorageView nameless;

Link ownLink(const Frame& frame, const Step& step) {
  return {{&step, frame.subject.slot, step.priority}, frame.subject.slot};
}

/// The subject keeps its handle even if it has been destroyed. Any other holder's steps are lost by then.
Handle holderOf(const Frame& frame, const Link& link) {
  return link.holder == frame.subject.slot ? frame.subject : frame.world->handleAt(link.holder);
}

RONDEL_NOINLINE void trace(Frame& frame, Kind kind, Handle holder, const Link& link, std::string_view text = {}) {
  const Event<> event(frame, holder);
  frame.world->dispatcher->tracers.tell(
      {kind, event.self(), &event, event.keyword(), link.step->storage->name.view(), link.priority, text});
}

/// Why a step does not get its turn, or null if it does. It is empty for a subscriber that has left the chain.
RONDEL_INLINE const char* reasonToSkip(const Frame& frame, const Link& link) {
  const Step& step = *link.step;
  const bool isLost = frame.lost != 0 && wasLost(frame, link);
  if (frame.world->dispatcher->subscriptions.isFromOutside(step)) return "";
  if (isLost && (step.hearsOthers || step.handler == nullptr)) return "";
  if ((frame.flags & Frame::ended) != 0 && !frame.world->dispatcher->subscriptions.outlastsSubject(step))
    return "destroyed";
  if (isLost) return "removed";
  return (frame.flags & Frame::stopped) != 0 && !step.always ? "stopped" : nullptr;
}

/// Whether a step may write, through a pointer, to something that a stat or the grid depends on.
RONDEL_INLINE bool mayWriteUnseen(const WorldView& world, const Step& step, std::uint32_t holder,
                                  std::uint32_t subject) {
  if (step.handler != nullptr && !step.handler->mayWrite) return false;
  const Storage* storage = step.handler != nullptr ? &wholeStorage(*step.storage) : nullptr;
  if (storage != nullptr && storage->type().isTame && storage->type().siblings.empty() && !storage->watched.has(holder))
    return false;
  return world.dispatcher->isExposed(holder) || world.dispatcher->isExposed(subject);
}

RONDEL_INLINE void call(Frame& frame, const Step& step, std::uint32_t holder) {
  step.run(step.handler != nullptr ? static_cast<void*>(step.storage->address(holder)) : const_cast<Step*>(&step),
           frame.payload, frame);
}

/// Runs a step of a frame that has a flag, if it still gets its turn.
RONDEL_NOINLINE void runCarefully(Frame& frame, const Link& link) {
  WorldView& world = *frame.world;
  const Step& step = *link.step;
  if ((frame.flags & Frame::wrote) != 0) endStep(frame);
  const Handle holder = holderOf(frame, link);
  const bool isTold = world.tracing && isConnected(step);
  if (const char* reason = reasonToSkip(frame, link)) {
    if (isTold && *reason != 0) trace(frame, Kind::handlerSkipped, holder, link, reason);
    return;
  }
  willWrite(world, link.holder);
  frame.step = &step;
  frame.holder = holder;
  if (isTold)
    trace(frame, Kind::handlerBegan, holder, link,
          step.handler != nullptr ? std::string_view(step.handler->origin) : "");
  if (mayWriteUnseen(world, step, link.holder, frame.subject.slot)) openStep(frame);
  call(frame, step, link.holder);
  if ((frame.flags & Frame::wrote) != 0) endStep(frame);
  frame.holder = frame.subject;
  if (isTold) trace(frame, Kind::handlerEnded, holder, link);
}

RONDEL_NOINLINE void runOwnCarefully(Frame& frame, const Step& step) { runCarefully(frame, ownLink(frame, step)); }

/// The entity that a value of the payload names.
Handle entityIn(const Channel::ByValue& heard, const void* payload, const Payload* extras) {
  if (heard.field != nullptr && payload != nullptr)
    return bitsAt<Handle>(static_cast<const std::byte*>(payload) + heard.field->offset);
  const Value* given = extras != nullptr ? extras->find(heard.value) : nullptr;
  return given != nullptr && given->kind() == Value::Kind::entity ? given->as<Handle>() : Handle{};
}

RONDEL_INLINE bool precedes(const Frame& frame, const Step& own, const Link& link) {
  if (own.priority != link.priority) [[likely]] {
    return own.priority > link.priority;
  }
  assume(!own.hearsOthers && own.handler != nullptr);
  return runsBefore(frame.world->dispatcher->slots, {&own, frame.subject.slot, own.priority}, link);
}

/// Calls `own(step)` for each step that has a bit in `due`, and `other(link)` for each subscriber, in running order.
template <class Links, class Own, class Other>
RONDEL_INLINE void forMerged(const Frame& frame, const Step* steps, Mask due, const Links& links, Own own,
                             Other other) {
  for (const Link& link : links) {
    for (; due != 0 && precedes(frame, steps[firstPlace(due)], link); due &= due - 1) own(steps[firstPlace(due)]);
    other(link);
  }
  for (; due != 0; due &= due - 1) own(steps[firstPlace(due)]);
}

/// A copy of an entity's subscribers for one keyword, as they are when a dispatch starts.
class Subscribed {
 public:
  RONDEL_INLINE Subscribed(const Channel& channel, std::uint32_t slot, const void* payload, const Payload* extras) {
    first_ = inPlace.data();  // NOLINT(cppcoreguidelines-prefer-member-initializer): clang would take it for a read.
    const std::span<const Subscriber> own = channel.subscribers[slot];
    if (own.size() > few) makeRoom(*channel.world, 0, own.size());
    Link* end = first_;
    for (const Subscriber& subscriber : own) *end++ = {subscriber, slot};
    end_ = end;
    if (channel.common.rows.used.pageCount() != 0) add(*channel.world, channel.common[0], 0);
    if (channel.audience.isHeardByValue) addByValue(channel, payload, extras);
  }
  Subscribed(const Subscribed&) = delete;
  Subscribed& operator=(const Subscribed&) = delete;
  ~Subscribed() = default;

  [[nodiscard]] std::span<const Link> links() const { return {first_, end_}; }

 private:
  static constexpr std::size_t few = 12;

  /// Merges them in from the back.
  RONDEL_NOINLINE void add(const WorldView& world, std::span<const Subscriber> subscribers, std::uint32_t host) {
    if (links().size() + subscribers.size() > few) makeRoom(world, links().size(), subscribers.size());
    Link* const first = first_;
    Link* old = end_;
    Link* free = end_ += subscribers.size();
    for (const Subscriber& subscriber : std::views::reverse(subscribers)) {
      while (old != first && runsBefore(world.dispatcher->slots, subscriber, old[-1])) *--free = *--old;
      *--free = {subscriber, host};
    }
  }

  RONDEL_NOINLINE void addByValue(const Channel& channel, const void* payload, const Payload* extras) {
    for (const Channel::ByValue& heard : channel.byValue) {
      const Handle entity = entityIn(heard, payload, extras);
      if (channel.world->alive(entity)) add(*channel.world, (*heard.lists)[entity.slot], entity.slot);
    }
  }

  RONDEL_NOINLINE void makeRoom(const WorldView& world, std::size_t count, std::size_t more) {
    std::deque<std::vector<Link>>& longChains = world.dispatcher->longChains;
    const std::size_t level = world.top != nullptr ? world.top->level + 1 : 0;
    if (level >= longChains.size()) longChains.resize(level + 1);
    std::vector<Link>& longer = longChains[level];
    if (first_ == inPlace.data()) longer.assign(first_, first_ + count);
    longer.resize(count + more);
    first_ = longer.data();
    end_ = first_ + count;
  }

  /// In a union, as clearing it would cost each dispatch.
  union {
    std::array<Link, few> inPlace;
  };
  Link* first_ = nullptr;
  Link* end_ = nullptr;
};

/// Runs the subject's own steps and the links in one order. If it `isCareful`, every link is run carefully, and so is
/// each own step that may write through a pointer. Otherwise there must be at least one link.
template <class Links>
RONDEL_INLINE Outcome enterMerged(WorldView& world, Handle subject, const StepTable& table, void* payload,
                                  Payload* extras, Mask due, const Links& links, bool isCareful = false) {
  if ((world.slotWords[subject.slot] & aliveBit) == 0) return {};
  return inFrame(world, subject, payload, extras, [&](Frame& frame) RONDEL_INLINE_LAMBDA {
    if (!isCareful && due != 0 && precedes(frame, table.steps[std::bit_width(due) - 1], links.front()))
      due = table.run(frame, table, due);  // That may be a fusion.
    const auto own = [&](const Step& step) RONDEL_INLINE_LAMBDA {
      if (frame.flags != 0 || (isCareful && mayWriteUnseen(*frame.world, step, subject.slot, subject.slot)))
          [[unlikely]] {
        return runOwnCarefully(frame, step);
      }
      frame.holder = frame.subject;
      runHandlerStep(frame, step, frame.subject.slot, frame.payload);
    };
    forMerged(frame, table.steps, due, links, own, [&](const Link& link) RONDEL_INLINE_LAMBDA {
      if (frame.flags != 0 || isCareful) [[unlikely]] {
        return runCarefully(frame, Link(link));
      }
      frame.step = link.step;
      frame.holder = frame.world->handleAt(link.holder);
      call(frame, *link.step, link.holder);
    });
  });
}

/// Serves any chain that is not traced. Steps are run carefully if an entity in the chain is exposed, and also in a
/// preview, which must skip the game's listeners and copy each holder before it is written.
RONDEL_NOINLINE RONDEL_FLATTEN Outcome enterAny(WorldView& world, Handle subject, const StepTable& table, void* payload,
                                                Payload* extras, Mask due) {
  const Subscribed subscribed(*table.channel, subject.slot, payload, extras);
  const std::span<const Link> links = subscribed.links();
  const Dispatcher& dispatcher = *world.dispatcher;
  bool isCareful = world.previews != 0 && !links.empty();
  if (dispatcher.hasExposed) {
    isCareful = isCareful || dispatcher.isExposed(subject.slot);
    for (const Link& link : links) isCareful = isCareful || dispatcher.isExposed(link.holder);
  }
  if (links.empty() && due == 0) return {};
  if (links.empty() && !isCareful) return table.enter(world, subject, table, payload, extras, due);
  return enterMerged(world, subject, table, payload, extras, due, links, isCareful);
}

Outcome enterUnlessExposed(WorldView& world, Handle subject, const StepTable& table, void* payload, Payload* extras,
                           Mask due) {
  const EnterFunction way = world.dispatcher->isExposed(subject.slot) ? enterAny : table.enter;
  return way(world, subject, table, payload, extras, due);
}

/// Most entities have no more than one subscriber of their own, and most keywords no more than one for all. Those need
/// no list, which makes a hit with a listener a fifth quicker.
RONDEL_FLATTEN Outcome enterWithSubscribers(WorldView& world, Handle subject, const StepTable& table, void* payload,
                                            Payload* extras, Mask due) {
  const Subscriber& own = table.channel->subscribers.rows[subject.slot];
  const Subscriber& common = table.channel->common.rows[0];
  if (SubscriberLists::holdsSeveral(own) || SubscriberLists::holdsSeveral(common) || world.previews != 0)
    return enterAny(world, subject, table, payload, extras, due);
  if (own.step == common.step) return due != 0 ? table.enter(world, subject, table, payload, extras, due) : Outcome();
  if (own.step != nullptr && common.step != nullptr) {
    std::array both{Link{own, subject.slot}, Link{common, 0}};
    if (runsBefore(world.dispatcher->slots, both[1], both[0])) std::swap(both[0], both[1]);
    return enterMerged(world, subject, table, payload, extras, due, both);
  }
  const Link link = own.step != nullptr ? Link{own, subject.slot} : Link{common, 0};
  return enterMerged(world, subject, table, payload, extras, due, std::array{link});
}

template <EnterFunction Enter>
Outcome fetchAndEnter(WorldView& world, Handle subject, const StepTable& table, void* payload, Payload* extras,
                      Mask due) {
  prefetchChain(world, table, subject.slot, due);
  return Enter(world, subject, table, payload, extras, due);
}

/// A dispatch that any tracers hear of. `each(frame, link)` runs a step, and `last()` follows the last.
template <class Each, class Last>
Outcome dispatchInSteps(Frame outside, const StepTable& table, Mask due, Each each, Last last) {
  WorldView& world = *outside.world;
  const Subscribed subscribed(*table.channel, outside.subject.slot, outside.payload, outside.extras);
  // Stands in as the running step until the first handler does.
  const Step opening{.storage = &nameless, .channel = table.channel};
  const auto tell = [&](Frame& frame, Kind kind, std::string_view text = {}) RONDEL_INLINE_LAMBDA {
    if (world.tracing) trace(frame, kind, frame.subject, ownLink(frame, opening), text);
  };
  outside.step = &opening;
  outside.holder = outside.subject;
  if (world.tracing && world.dispatcher->tracers.gameIsCalling()) tell(outside, Kind::callsDispatch);
  const auto run = [&](Frame& frame) {
    frame.step = &opening;
    tell(frame, Kind::dispatchBegan);
    try {
      forMerged(
          frame, table.steps, due, subscribed.links(), [&](const Step& step) { each(frame, ownLink(frame, step)); },
          [&](const Link& link) { each(frame, link); });
      last();
    } catch (...) {
      tell(frame, Kind::dispatchEnded, "threw");
      throw;
    }
    tell(frame, Kind::dispatchEnded);
  };
  if (due != 0 || !subscribed.links().empty())
    return inFrame(world, outside.subject, outside.payload, outside.extras, run);
  run(outside);  // An empty chain gets no frame on either way, so it counts towards no limit.
  return {};
}

Outcome enterTraced(WorldView& world, Handle subject, const StepTable& table, void* payload, Payload* extras,
                    Mask due) {
  if (!world.alive(subject)) return {};
  return dispatchInSteps({.world = &world, .subject = subject, .payload = payload, .extras = extras}, table, due,
                         runCarefully, [] {});
}

}  // namespace

Route routeOf(WorldView& world, Channel* channel) {
  if (channel == nullptr) return {.words = world.slotWords.data()};
  world.dispatcher->subscriptions.start(*channel);
  const HandlerTable& table = *channel->table;
  const StepTable& runner = *table.runner;
  Route route{table.column->data(), table.bits, 0, &runner, {runner.enter, runner.enterWhole}, runner.whole};
  if (world.dispatcher->hasExposed) route.enters.fill(&enterUnlessExposed);
  if (channel->hasSubscribers) {
    const bool needsAny = world.dispatcher->hasExposed || channel->audience.isHeardByValue;
    route.enters.fill(needsAny ? &enterAny : &enterWithSubscribers);
    if (world.slotWords.size() > manySlots)
      route.enters.fill(needsAny ? &fetchAndEnter<enterAny> : &fetchAndEnter<enterWithSubscribers>);
  }
  if (world.tracing) route.enters.fill(&enterTraced);
  route.forced = channel->hasSubscribers || world.tracing ? 1 : 0;
  return route;
}

RONDEL_FLATTEN void updateSome(WorldView& world, Handle subject, const HandlerTable& table, Mask bits, Update& update,
                               const std::function<bool(const Step&)>& wanted) {
  const auto each = [&](Frame& frame, const Link& link) {
    if (reasonToSkip(frame, link) == nullptr && wanted(*link.step)) runCarefully(frame, link);
  };
  dispatchInSteps({.world = &world, .subject = subject, .payload = &update}, table, table.bitsOf(subject.slot) & bits,
                  each, [] {});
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
  const HandlerTable& table = *world.dispatcher->channels.find(events::update)->table;
  willWrite(world, 0);
  dispatchInSteps({.world = &world, .subject = world.handleAt(0), .payload = &update}, table, table.bitsOf(0), each,
                  [&] {
                    beforeQueue();
                    errors.rethrow();
                  });
}

void resume(Frame& frame, const StepTable& table, Mask due) {
  if ((frame.flags & Frame::stopped) != 0) due &= table.always;
  forSlots(0, due, [&](std::uint32_t bit) { runOwnCarefully(frame, table.steps[bit]); });
}

}  // namespace rondel::detail
