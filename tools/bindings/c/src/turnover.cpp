#include "turnover.hpp"

#include <unordered_map>

namespace rondel::c {

void tellTurnover(HeldWorld& held, const Turnover& turnover) {
  const auto kept = held.onTurnover;  // It may put another in its own place.
  if (!kept || (turnover.went.empty() && turnover.came.empty())) return;
  std::vector<RondelEntity> went(turnover.went.size());
  std::vector<RondelEntity> came(turnover.came.size());
  std::ranges::transform(turnover.went, went.begin(), handleToC);
  std::ranges::transform(turnover.came, came.begin(), handleToC);
  const RondelTurnover given{went.data(), came.data(), went.size(), came.size()};
  const HeldWorld::Callback callback(held);
  callback.check(kept->call(&given, kept->context.get()));
}

void replaceState(HeldWorld& held, const std::function<void()>& replace) {
  if (!held.onTurnover) return replace();
  // As for its listeners, an entity stays if its handle names one of the same prefab before and after.
  const std::vector<Entity> before = held.world.entitiesByAge();
  std::unordered_map<Handle, std::string_view> gone;
  for (const Entity entity : before) gone.emplace(entity.handle(), entity.prefabName());
  replace();
  Turnover turnover;
  for (const Entity entity : held.world.entitiesByAge()) {
    if (const auto old = gone.find(entity.handle()); old != gone.end() && old->second == entity.prefabName()) {
      gone.erase(old);
    } else {
      turnover.came.push_back(entity);
    }
  }
  for (const Handle handle : before) {
    if (gone.contains(handle)) turnover.went.push_back(handle);
  }
  tellTurnover(held, turnover);
}

}  // namespace rondel::c

bool rondelOnTurnover(RondelWorld world, const char* (*callback)(const RondelTurnover* turnover, void* context),
                      void* context, void (*release)(void* context)) {
  using namespace rondel::c;
  HeldWorld::TurnoverCallback own{callback, {context, release}};
  return inWorld(__func__, world, [&](HeldWorld& held) {
    held.onTurnover =
        callback != nullptr ? std::make_shared<const HeldWorld::TurnoverCallback>(std::move(own)) : nullptr;
  });
}
