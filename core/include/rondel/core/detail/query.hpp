#pragma once

#include <rondel/core/detail/steps.hpp>
#include <rondel/core/detail/walk.hpp>
#include <type_traits>

namespace rondel::detail {

template <class T>
struct PoolFor {
  const Pool* pool;
};

/// The loop of `World::each`.
template <class Body, class... With, class... Without>
void each(Runtime& world, Body& body, Types<With...> /*with*/, Types<Without...> /*without*/) {
  constexpr bool wantsEntity = std::is_invocable_v<Body&, Entity, With&...>;
  static_assert(wantsEntity || std::is_invocable_v<Body&, With&...>,
                "The body of each<A, B> takes (A&, B&), or (rondel::Entity, A&, B&).");
  struct Wanted : PoolFor<With>... {};
  struct Unwanted : PoolFor<Without>... {};
  const Wanted wanted{PoolFor<With>{&poolOf<With>(world)}...};
  [[maybe_unused]] const Unwanted unwanted{PoolFor<Without>{&poolOf<Without>(world)}...};
  // Most worlds have none of most components, and their passes would each look at every page.
  if ((wanted.PoolFor<With>::pool->pages.empty() || ...)) return;

  Walk walk(world);
  const auto select = [&](std::uint32_t page) {
    const Mask present = (wanted.PoolFor<With>::pool->present(page) & ...);
    return (present & ... & ~unwanted.PoolFor<Without>::pool->present(page));
  };
  const auto visitPage = [&]([[maybe_unused]] std::uint32_t page, Mask due, With*... components) {
    return walk.takeTurns(due, [&](std::uint32_t place) {
      if constexpr (wantsEntity) {
        body(Entity(world, world.handleAt(page * pageSize + place)), components[place]...);
      } else {
        body(components[place]...);
      }
    });
  };
  walk.run(world.slots.size() / pageSize, select, [&](std::uint32_t page, Mask due) {
    return visitPage(page, due, wanted.PoolFor<With>::pool->template page<With>(page)...);
  });
}

}  // namespace rondel::detail
