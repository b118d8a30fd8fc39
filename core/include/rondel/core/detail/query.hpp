#pragma once

#include <rondel/core/detail/steps.hpp>
#include <rondel/core/detail/walk.hpp>
#include <type_traits>

namespace rondel::detail {

template <class T>
struct StorageFor {
  const StorageView* storage;
};

/// Makes the modifier that is being worked out depend on which entities have this component, or for null, live.
void readsPopulation(WorldView& world, const StorageView* storage);

/// The loop of `World::each`.
template <class Body, class... With, class... Without>
void each(WorldView& world, Body& body, Types<With...> /*with*/, Types<Without...> /*without*/) {
  constexpr bool wantsEntity = std::is_invocable_v<Body&, Entity, With&...>;
  static_assert(wantsEntity || std::is_invocable_v<Body&, With&...>,
                "The body of each<A, B> takes (A&, B&), or (rondel::Entity, A&, B&).");
  struct Wanted : StorageFor<With>... {};
  struct Unwanted : StorageFor<Without>... {};
  const Wanted wanted{StorageFor<With>{&storageOf<With>(world)}...};
  [[maybe_unused]] const Unwanted unwanted{StorageFor<Without>{&storageOf<const Without>(world)}...};
  if (world.tracksReads) [[unlikely]] {
    (readsPopulation(world, wanted.StorageFor<With>::storage), ...);
    (readsPopulation(world, unwanted.StorageFor<Without>::storage), ...);
  }
  // Most worlds have none of most components, and their passes would each look at every page.
  if ((wanted.StorageFor<With>::storage->pages.empty() || ...) && !world.hasUnseenWrites) return;

  Walk walk(world);
  const auto select = [&](std::uint32_t page) {
    const Mask present = (wanted.StorageFor<With>::storage->present(page) & ...);
    return (present & ... & ~unwanted.StorageFor<Without>::storage->present(page));
  };
  const auto visitPage = [&](std::uint32_t page, Mask due, With*... components) {
    // A spawn may move the words, but it also disturbs the walk.
    [[maybe_unused]] const SlotWord* words = &world.slotWords[slotAt(page, 0)];
    const auto turn = [&](std::size_t place) RONDEL_INLINE_LAMBDA {
      const std::uint32_t slot = slotAt(page, place);
      const auto use = [&]() RONDEL_INLINE_LAMBDA {
        if constexpr (wantsEntity) {
          body(Entity(world, {slot, generationOf(words[place])}), components[place]...);
        } else {
          body(components[place]...);
        }
      };
      walk.runTurn(slot, use, components[place]...);
    };
    if constexpr (wantsEntity) {
      return walk.takeSingleTurns(due, turn);
    } else {
      return walk.takeTurns(due, turn);
    }
  };
  walk.run(select, [&](std::uint32_t page, Mask due) {
    const Mask row = walk.lend(page, due, writableOf<With...>, *wanted.StorageFor<With>::storage...);
    const Mask ahead = visitPage(page, row, wanted.StorageFor<With>::storage->template page<With>(page)...);
    return ahead != 0 || row == due ? ahead : placesAfterAll(row);
  });
}

}  // namespace rondel::detail
