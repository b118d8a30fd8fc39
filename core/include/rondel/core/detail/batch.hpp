#pragma once

#include <optional>
#include <rondel/core/detail/steps.hpp>
#include <rondel/core/detail/walk.hpp>

namespace rondel::detail {

/// Calls `use` with what a batch's `send` returned, unless that is an empty optional.
template <class P, class Use>
RONDEL_INLINE void ifSent(P payload, Use use) {
  use(payload);
}
template <class P, class Use>
RONDEL_INLINE void ifSent(std::optional<P> payload, Use use) {
  if (payload) use(*payload);
}

/// The slots of a page on which a batched pass must really dispatch, as a tracer wants to see the keyword there, or a
/// stat depends on one of the components that it may write to.
Mask placesToDispatch(const WorldView& world, std::uint32_t page, const Name& keyword,
                      std::span<const StorageView* const> written);
/// Notes a write through a pointer, for the next call to see.
void noteWrite(WorldView& world, std::uint32_t slot);

/// The pass of `Spec::batch`. Where the component's own handler is the only one, it calls that directly.
template <class T, auto Send, auto Handler, class Siblings = typename PartsOf<Handler>::Siblings>
class Batch;

template <class T, auto Send, auto Handler, class... Siblings>
class Batch<T, Send, Handler, Types<Siblings...>> {
 public:
  static void step(void* /*component*/, void* /*payload*/, Frame& frame) {
    runPass(frame, [](WorldView& world, const Step& self, double dt) {
      pass(world, self.handler->sends, dt, *self.storage, storageOf<Lent<T, Siblings>>(world)...);
    });
  }

 private:
  template <auto Method, class... Arguments>
  static constexpr bool leavesAlone = !std::is_member_function_pointer_v<decltype(Method)> ||
                                      std::is_invocable_v<decltype(Method), const T&, Arguments...>;
  using Own = std::conditional_t<
      leavesAlone<Send, double> && leavesAlone<Handler, typename PartsOf<Handler>::Payload&, Siblings&...>, const T, T>;

  template <class... Storages>
  static void pass(WorldView& world, Name keyword, double dt, const StorageView& own, const Storages&... siblings) {
    if (own.pages.empty()) return;
    const Audience& audience = *findAudience(world, keyword);
    Walk walk(world);
    const auto visit = [&](std::uint32_t page, Mask due) {
      // Inside another dispatch, each turn counts towards the world's limits, so it must really be one.
      const bool allDispatch =
          world.top->depth >= 0 || world.previews != 0 || audience.common->has(0) || audience.isHeardByValue;
      Mask alone = allDispatch ? 0 : (~audience.on(page, &own) & ... & siblings.present(page));
      if (world.tracing || world.watches) {
        alone &= ~placesToDispatch(
            world, page, keyword,
            std::array<const StorageView*, 1 + sizeof...(Siblings)>{
                std::is_const_v<Own> ? nullptr : &own, std::is_const_v<Siblings> ? nullptr : &siblings...});
      }
      const Mask crowded = due & ~alone;
      const Mask beforeCrowded = due & (crowded - 1) & ~crowded;
      if (beforeCrowded != 0) {
        const Mask row = walk.lend(page, beforeCrowded, writableOf<Lent<T, Siblings>...>, siblings...);
        const Mask ahead =
            runDirectly(walk, page, row, dt, own.page<T>(page), siblings.template page<Siblings>(page)...);
        if (ahead == 0 && row != due) return placesAfterAll(row);
        return ahead;
      }
      const auto send = [&](std::size_t place) {
        const std::uint32_t slot = slotAt(page, place);
        willWrite(world, slot);
        if (!std::is_const_v<Own> && own.isWatched) noteWrite(world, slot);
        ifSent(callOn<Send>(own.at<T>(slot), dt),
               [&](auto& payload) { dispatch(&world, world.handleAt(slot), keyword, refTo(payload), nullptr); });
      };
      walk.takeTurn(send, firstPlace(crowded));
      return placesAfter(firstPlace(crowded));
    };
    walk.run([&](std::uint32_t page) { return own.present(page); }, visit);
  }

  static Mask runDirectly(Walk& walk, [[maybe_unused]] std::uint32_t page, Mask due, double dt, T* own,
                          Siblings*... siblings) {
    const auto turn = [&](std::size_t place) {
      const auto use = [&]() RONDEL_INLINE_LAMBDA {
        ifSent(callOn<Send>(own[place], dt),
               [&](auto& payload) { callOn<Handler>(own[place], payload, siblings[place]...); });
      };
      if constexpr (Tame<T>) {
        use();
      } else {
        walk.runTurn(slotAt(page, place), use, siblings[place]...);
      }
    };
    // The stretches between the entities that need a dispatch have no holes, and so can be vectorised too.
    const bool isStretch = due != fullPage && (((due | (due - 1)) + 1) & due) == 0;
    if (isStretch)
      return walk.takeTurns(firstPlace(due), pageSize - static_cast<std::uint32_t>(std::countl_zero(due)), turn);
    return walk.takeTurns(due, turn);
  }
};

}  // namespace rondel::detail
