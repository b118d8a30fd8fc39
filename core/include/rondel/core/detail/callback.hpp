#pragma once

#include <memory>
#include <rondel/core/detail/dispatch.hpp>
#include <type_traits>

namespace rondel {
template <class P = void>
class Event;
}  // namespace rondel

namespace rondel::detail {

/// A listener of any type.
struct Callback {
  std::shared_ptr<void> function;
  void (*call)(void* function, Frame& frame) = nullptr;
};

template <class P, class F>
Callback makeCallback(F function) {
  return {std::make_shared<F>(std::move(function)), [](void* stored, Frame& frame) {
            Event<P> event(frame);
            if constexpr (std::is_invocable_v<F&, Event<P>&>) {
              (*static_cast<F*>(stored))(event);
            } else if constexpr (requires(F& listener) { listener(*event); }) {
              (*static_cast<F*>(stored))(*event);
            } else {
              static_assert(std::is_void_v<F>,
                            "A listener takes rondel::Event<P>& or P&, where P is its keyword's payload, or "
                            "rondel::Event<>&. With a keyword in a string, it takes an Event.");
            }
          }};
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
