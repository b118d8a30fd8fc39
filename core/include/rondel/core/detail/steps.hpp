#pragma once

#include <rondel/core/event.hpp>
#include <rondel/core/events.hpp>
#include <type_traits>

namespace rondel::detail {

template <class... T>
struct Types {};

template <class Argument>
struct HandlerArgument {
  using Payload = Argument;
  static constexpr bool isEvent = false;
  static Payload& from(Event<Payload>& event) { return *event; }
};
template <class P>
struct HandlerArgument<Event<P>> {
  using Payload = P;
  static constexpr bool isEvent = true;
  static Event<P>& from(Event<P>& event) { return event; }
};

/// The parts of `void Component::handler(Event<Payload>&, Siblings&...)`, or of the same with a bare `Payload&`.
template <class C, class First, class... Rest>
struct HandlerParts : HandlerArgument<std::remove_cvref_t<First>> {
  static_assert(std::is_reference_v<First> || HandlerArgument<std::remove_cvref_t<First>>::isEvent,
                "A handler takes its payload by reference, as `P&` or `const P&`: changes to a copy would be lost.");
  static_assert((std::is_reference_v<Rest> && ...), "A handler takes its sibling components by reference.");
  using Component = C;
  using Siblings = Types<std::remove_reference_t<Rest>...>;
};

// Declared only.
template <class C, class First, class... Rest>
HandlerParts<C, First, Rest...> partsOf(void (C::*)(First, Rest...));
template <class C, class First, class... Rest>
HandlerParts<C, First, Rest...> partsOf(void (C::*)(First, Rest...) const);
template <class First, class... Rest>
HandlerParts<void, First, Rest...> partsOf(void (*)(First, Rest...));

template <auto Method>
concept HandlerMethod = requires { partsOf(Method); };
template <auto Method>
using PartsOf = decltype(partsOf(Method));

/// Whether a function gets a `this` to write through.
template <class Function>
inline constexpr bool isMutableMethod = std::is_member_function_pointer_v<Function>;
template <class R, class C, bool Noexcept, class... Arguments>
inline constexpr bool isMutableMethod<R (C::*)(Arguments...) const noexcept(Noexcept)> = false;

/// How a function of `T` asks for a component that it takes as `Taken&`. A tame one's pointer needs no note.
template <class T, class Taken>
using Lent = std::conditional_t<Tame<T>, const Taken, Taken>;

/// Stands for a method, by its address. That may differ between shared libraries.
template <auto Method>
inline char methodTag = 0;

/// Calls a member function on `component`, or a static one without it.
template <auto Method, class T, class... Arguments>
RONDEL_INLINE decltype(auto) callOn(T& component, Arguments&&... arguments) {
  if constexpr (std::is_member_function_pointer_v<decltype(Method)>) {
    return (component.*Method)(static_cast<Arguments&&>(arguments)...);
  } else {
    return Method(static_cast<Arguments&&>(arguments)...);
  }
}

template <class T, auto Method, class... Siblings>
RONDEL_INLINE void callHandler(T* component, void* payload, Frame& frame, Siblings*... siblings) {
  using Parts = PartsOf<Method>;
  if (!(siblings && ...)) return;
  Event<typename Parts::Payload> event(frame, frame.holder, payload);
  if constexpr (!std::is_member_function_pointer_v<decltype(Method)>) {
    Method(Parts::from(event), *siblings...);
  } else {
    (component->*Method)(Parts::from(event), *siblings...);
  }
}

template <class T, auto Method, class... Siblings>
RONDEL_INLINE void runHandler(T* component, void* payload, Frame& frame, Types<Siblings...> /*siblings*/) {
  [[maybe_unused]] const std::uint32_t slot = frame.holder.slot;
  callHandler<T, Method>(component, payload, frame,
                         lookUp<Lent<T, Siblings>>(*frame.world, slot).template find<Siblings>(slot)...);
}

/// The `StepFunction` of a handler.
template <class T, auto Method>
void handlerStep(void* component, void* payload, Frame& frame) {
  runHandler<T, Method>(static_cast<T*>(component), payload, frame, typename PartsOf<Method>::Siblings{});
}

/// The `Every::tick` of a C++ function.
template <class T, auto Method>
void tickStep(void* component, void* /*payload*/, Frame& frame) {
  callOn<Method>(*static_cast<T*>(component), Entity(*frame.world, frame.subject));
}

/// Runs a pass as a step of the world entity's `update`.
void runPass(Frame& frame, void (*pass)(WorldView& world, const Step& self, double dt));

template <auto Pass>
void passStep(void* /*component*/, void* /*payload*/, Frame& frame) {
  runPass(frame, [](WorldView& world, const Step& /*self*/, double dt) { Pass(*world.owner, dt); });
}

}  // namespace rondel::detail
