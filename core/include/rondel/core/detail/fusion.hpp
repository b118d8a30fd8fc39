#pragma once

#include <rondel/core/detail/steps.hpp>
#include <vector>

namespace rondel::detail {

/// Stands in for the first of several neighbouring steps. They stay in the chain, so it can be resumed at any of them.
template <auto... Methods>
class Fused {
 public:
  [[gnu::flatten]] static void step(Frame& frame, const Step* first) { runAll<false>(frame, first); }
  /// For a chain that starts with them, if the cache has all their pools. With the frame in view, the compiler need not
  /// read it back between handlers. And the components' addresses do not depend on the entity's shape, so in a large
  /// world the two are fetched at once, which saves a quarter of the time.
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

/// What `Registry::fuse` keeps of a `Fused`.
struct Fusion {
  struct Part {
    /// Null for a static handler.
    TypeGetter type = nullptr;
    MethodId method;
    /// Where `enter` looks for its pool.
    std::uint64_t cacheHash = 0;

    [[nodiscard]] bool is(Symbol component, const HandlerInfo& handler) const {
      return handler.method == method && (type == nullptr || type()->name == component);
    }
  };

  Symbol keyword;
  std::vector<Part> parts;
  StepFunction run = nullptr;
  ChainFunction enter = nullptr;
};

}  // namespace rondel::detail
