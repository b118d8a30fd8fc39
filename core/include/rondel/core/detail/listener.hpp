#pragma once

#include <memory>
#include <rondel/core/detail/dispatch.hpp>
#include <type_traits>

namespace rondel {
template <class P = void>
class Event;
}  // namespace rondel

namespace rondel::detail {

/// What ties a listener to a Boost.Signals2 connection. Only a listener that has been asked for one has it.
struct Connection;

/// A listener, with its function right behind it.
struct ListenerStep : Step {
  /// The slot of its entity, and for one with `as`, one more than that value's place among the keyword's.
  std::uint32_t holder = 0;
  std::uint32_t value = 0;
  /// As in its `Listener` token.
  std::uint64_t id = 0;
  Connection* connection = nullptr;
  void (*destroy)(ListenerStep& listener) = nullptr;
};

struct FreeListener {
  void operator()(ListenerStep* listener) const;
};
using ListenerPtr = std::unique_ptr<ListenerStep, FreeListener>;

template <class P, class F>
class ListenerWith : public ListenerStep {
 public:
  explicit ListenerWith(F function) : function_(std::move(function)) {
    run = &call;
    destroy = [](ListenerStep& listener) { delete &static_cast<ListenerWith&>(listener); };
  }

 private:
  static void call(void* self, void* payload, Frame& frame) {
    [[maybe_unused]] F& function = static_cast<ListenerWith*>(static_cast<Step*>(self))->function_;
    Event<P> event(frame, frame.holder, payload);
    if constexpr (std::is_invocable_v<F&, Event<P>&>) {
      function(event);
    } else if constexpr (requires { function(*event); }) {
      function(*event);
    } else {
      static_assert(std::is_void_v<F>,
                    "A listener takes rondel::Event<P>& or P&, where P is its keyword's payload, or "
                    "rondel::Event<>&. With a keyword in a string, it takes an Event.");
    }
  }

  F function_;
};

template <class P, class F>
ListenerPtr makeListener(F function) {
  return ListenerPtr(new ListenerWith<P, F>(std::move(function)));
}

template <class P>
constexpr TypeGetter typeGetter() {
  if constexpr (std::is_void_v<P>) {
    return nullptr;
  } else {
    return &typeOf<P>;
  }
}

// Declared only: they find the P of a listener that takes Event<P>&.
template <class R, class P>
P* listenedPayload(R (*)(Event<P>&));
template <class R, class F, class P>
P* listenedPayload(R (F::*)(Event<P>&));
template <class R, class F, class P>
P* listenedPayload(R (F::*)(Event<P>&) const);
template <class R, class F, class P>
P* listenedPayload(R (F::*)(const Event<P>&) const);
template <class R, class F, class P>
P* listenedPayload(R (F::*)(const Event<P>&));
template <class R, class P>
P* listenedPayload(R (*)(const Event<P>&));
template <class F>
auto listenedPayload(const F&) -> decltype(listenedPayload(&F::operator()));
void* listenedPayload(...);

template <class F>
using ListenedPayload = std::remove_pointer_t<decltype(listenedPayload(std::declval<F>()))>;

}  // namespace rondel::detail
