#pragma once

#include <rondel/core/detail/steps.hpp>
#include <rondel/core/detail/walk.hpp>
#include <type_traits>

namespace rondel::detail {

template <class T>
struct StorageFor {
  const StorageView* storage;
};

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
  // Most worlds have none of most components, and their passes would each look at every page.
  if ((wanted.StorageFor<With>::storage->pages.empty() || ...)) return;

  Walk walk(world);
  const auto select = [&](std::uint32_t page) {
    const Mask present = (wanted.StorageFor<With>::storage->present(page) & ...);
    return (present & ... & ~unwanted.StorageFor<Without>::storage->present(page));
  };
  const auto visitPage = [&]([[maybe_unused]] std::uint32_t page, Mask due, With*... components) {
    if constexpr (wantsEntity) {
      return walk.takeSingleTurns(due, [&](std::uint32_t place) {
        body(Entity(world, world.handleAt(page * pageSize + place)), components[place]...);
      });
    } else {
      return walk.takeTurns(due, [&](std::uint32_t place) { body(components[place]...); });
    }
  };
  walk.run(select, [&](std::uint32_t page, Mask due) {
    if (!(std::is_const_v<With> && ...) && world.previews != 0) [[unlikely]] {
      forSlots(page, due, [&](std::uint32_t slot) { copyForUndo(world, slot); });
    }
    return visitPage(page, due, wanted.StorageFor<With>::storage->template page<With>(page)...);
  });
}

}  // namespace rondel::detail
