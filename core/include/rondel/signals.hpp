#pragma once

// Listeners and observers as Boost.Signals2's own types: keep a connection in a `scoped_connection`, pause it with a
// `shared_connection_block`, or let its slot track an object's lifetime. The only public header that includes Boost.

#include <boost/signals2/connection.hpp>
#include <boost/signals2/shared_connection_block.hpp>
#include <boost/signals2/slot.hpp>
#include <rondel/core.hpp>

namespace rondel {

template <class P = void>
using EventSlot = boost::signals2::slot<void(Event<P>&)>;
using EntitySlot = boost::signals2::slot<void(Entity)>;
using TraceSlot = boost::signals2::slot<void(const TraceEntry&)>;

namespace detail {
template <class Slot>
struct SlotPayload {
  using Type = ListenedPayload<Slot>;
};
template <class P>
struct SlotPayload<EventSlot<P>> {
  using Type = P;
};

using FrameSlot = boost::signals2::slot<void(Frame&)>;
boost::signals2::connection connect(Entity entity, Name keyword, TypeGetter payload, const FrameSlot& slot,
                                    HandlerOptions options);
}  // namespace detail

/// `Entity::attachEvent` for a slot. On the zero entity, the connection is not connected.
template <class P>
boost::signals2::connection connectEvent(Entity entity, const Keyword<P>& keyword,
                                         const std::type_identity_t<EventSlot<P>>& slot, HandlerOptions options = {}) {
  detail::FrameSlot adapter([function = slot.slot_function()](detail::Frame& frame) {
    Event<P> event(frame, frame.holder, frame.payload);
    function(event);
  });
  adapter.track(slot);
  return detail::connect(entity, keyword, detail::typeGetter<P>(), adapter, options);
}
template <class Slot>
boost::signals2::connection connectEvent(Entity entity, std::string_view keyword, const Slot& slot,
                                         HandlerOptions options = {}) {
  return connectEvent(entity, Keyword<typename detail::SlotPayload<Slot>::Type>(keyword), slot, options);
}

/// The connection behind a listener from `Entity::attachEvent`. Not connected if it is gone.
boost::signals2::connection connectionOf(Entity entity, Name keyword, Listener listener);

/// Calls the slot for each new entity, just before `spawned` is dispatched: the place to attach listeners to all.
boost::signals2::connection connectSpawn(World& world, const EntitySlot& slot);
/// Calls the slot for each entity that is destroyed, just after `destroyed`, while its components are readable.
boost::signals2::connection connectDestroy(World& world, const EntitySlot& slot);
/// Calls the slot after each restore or load, with the entities that it has brought in, oldest first: those that were
/// not there before, and so have no listeners.
boost::signals2::connection connectRestore(World& world,
                                           const boost::signals2::slot<void(const std::vector<Entity>&)>& slot);
/// Traces the world, as `World::addTracer` does, for as long as the slot is connected.
boost::signals2::connection connectTrace(World& world, const TraceSlot& slot);

}  // namespace rondel
