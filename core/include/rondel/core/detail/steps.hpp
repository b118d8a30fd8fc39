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

/// A type whose `cppName` holds the name of a method.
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
[[gnu::always_inline]] inline void callHandler(Frame& frame, const Pages& own, Siblings*... siblings) {
  using Parts = PartsOf<Method>;
  if (!(siblings && ...)) return;
  Event<typename Parts::Payload> event(frame);
  if constexpr (!std::is_member_function_pointer_v<decltype(Method)>) {
    Method(Parts::from(event), *siblings...);
  } else {
    (own.at<T>(frame.self.slot).*Method)(Parts::from(event), *siblings...);
  }
}

/// Runs one handler, and returns whether the chain may go straight on.
template <class T, auto Method, class... Siblings>
[[gnu::always_inline]] inline bool runHandler(Frame& frame, const Step* step, const Pages& own,
                                              Types<Siblings...> /*siblings*/) {
  frame.step = step;
  callHandler<T, Method>(frame, own, Entity(*frame.world, frame.self).getComponent<Siblings>()...);
  return frame.flags == 0;
}

/// A step of a chain. Its last act is to call the next, which compiles to a jump that has its own branch prediction.
template <class T, auto Method>
void handlerStep(Frame& frame, const Step* step) {
  if (runHandler<T, Method>(frame, step, *step->pool, typename PartsOf<Method>::Siblings{}) && step[1].run != nullptr)
    step[1].run(frame, step + 1);
}

/// Stands in for the first of several neighbouring steps. They stay in the chain, so it can be resumed at any of them.
template <auto... Methods>
class Fused {
 public:
  [[gnu::flatten]] static void step(Frame& frame, const Step* first) { runAll<false>(frame, first); }
  /// For a chain that starts with them, if the cache has all their pools. With the frame in view, the compiler need not
  /// read it back between handlers. And the components' addresses do not depend on the entity's shape, so in a large
  /// world the two are fetched at once, which saves a third of the time.
  [[gnu::flatten]] static Outcome enter(Runtime& world, Handle target, const Step* first, void* payload,
                                        Payload* extras) {
    return runChain<Fused>(world, target, first, payload, extras);
  }
  [[gnu::always_inline]] static void run(Frame& frame, const Step* first) { runAll<true>(frame, first); }

 private:
  template <bool Cached, auto Method, class T = typename PartsOf<Method>::Component>
  [[gnu::always_inline]] static bool runOne(Frame& frame, const Step* step) {
    const Pages* own = step->pool;
    if constexpr (Cached && !std::is_void_v<T>) own = &cacheEntryOf<T>(*frame.world).value;
    return runHandler<T, Method>(frame, step, *own, typename PartsOf<Method>::Siblings{});
  }
  template <bool Cached>
  [[gnu::always_inline]] static void runAll(Frame& frame, const Step* next) {
    if ((runOne<Cached, Methods>(frame, next++) && ...) && next->run != nullptr) next->run(frame, next);
  }
};

/// Runs a pass as a step of the world entity's `update`.
void runPass(Frame& frame, const Step* step, void (*pass)(Runtime& world, const Step& self, double dt));

template <auto Pass>
void passStep(Frame& frame, const Step* step) {
  runPass(frame, step, [](Runtime& world, const Step& /*self*/, double dt) { Pass(*world.owner, dt); });
}

}  // namespace rondel::detail
