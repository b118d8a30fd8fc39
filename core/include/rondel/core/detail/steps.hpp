#pragma once

#include <rondel/core/event.hpp>
#include <rondel/core/events.hpp>
#include <string_view>
#include <type_traits>

namespace rondel::detail {

template <class... T>
struct Types {};

template <class Argument>
struct HandlerArgument {
  using Payload = Argument;
  static constexpr bool isEvent = false;
};
template <class P>
struct HandlerArgument<Event<P>> {
  using Payload = P;
  static constexpr bool isEvent = true;
};

/// The parts of `void Component::handler(Event<Payload>&, Siblings&...)`, or of the same with a bare `Payload&`.
template <class C, class First, class... Rest>
struct HandlerParts : HandlerArgument<std::remove_cvref_t<First>> {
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

/// Text that holds the C++ name of a type, or of a method.
template <class T>
constexpr std::string_view cppName() {
#ifdef _MSC_VER
  return __FUNCSIG__;
#else
  return __PRETTY_FUNCTION__;
#endif
}
template <auto Method>
struct MethodName {};

/// Calls a member function on `component`, or a static one without it.
template <auto Method, class T, class... Arguments>
[[gnu::always_inline]] inline decltype(auto) callOn(T& component, Arguments&&... arguments) {
  if constexpr (std::is_member_function_pointer_v<decltype(Method)>) {
    return (component.*Method)(static_cast<Arguments&&>(arguments)...);
  } else {
    return Method(static_cast<Arguments&&>(arguments)...);
  }
}

template <class T, auto Method, class... Siblings>
[[gnu::always_inline]] inline void callHandler(Frame& frame, const Step* step, Siblings*... siblings) {
  using Parts = PartsOf<Method>;
  if (!(siblings && ...)) return;
  Event<typename Parts::Payload> event(frame);
  const auto call = [&](auto& first) {
    if constexpr (std::is_member_function_pointer_v<decltype(Method)>) {
      (step->pool->at<T>(frame.self.slot).*Method)(first, *siblings...);
    } else {
      Method(first, *siblings...);
    }
  };
  if constexpr (Parts::isEvent) {
    call(event);
  } else {
    call(*event);
  }
}

/// Runs one handler, and returns whether the chain may go straight on.
template <class T, auto Method>
[[gnu::always_inline]] inline bool runHandler(Frame& frame, const Step* step) {
  frame.step = step;
  [&]<class... Siblings>(Types<Siblings...>) {
    callHandler<T, Method>(frame, step, Entity(*frame.world, frame.self).getComponent<Siblings>()...);
  }(typename PartsOf<Method>::Siblings{});
  return frame.flags == 0;
}

/// A step of a chain. Its last act is to call the next, which compiles to a jump that has its own branch prediction.
template <class T, auto Method>
void handlerStep(Frame& frame, const Step* step) {
  if (runHandler<T, Method>(frame, step) && step[1].run != nullptr) step[1].run(frame, step + 1);
}

/// Stands in for the first of several neighbouring steps. They stay in the chain, so it can be resumed at any of them.
template <auto... Methods>
[[gnu::flatten]] void fusedStep(Frame& frame, const Step* step) {
  const bool goOn = (runHandler<typename PartsOf<Methods>::Component, Methods>(frame, step++) && ...);
  if (goOn && step->run != nullptr) step->run(frame, step);
}

/// Runs a pass as a step of the world entity's `update`.
void runPass(Frame& frame, const Step* step, void (*pass)(Runtime& world, const Step& self, double dt));

template <auto Pass>
void passStep(Frame& frame, const Step* step) {
  runPass(frame, step, [](Runtime& world, const Step& /*self*/, double dt) { Pass(*world.owner, dt); });
}

}  // namespace rondel::detail
