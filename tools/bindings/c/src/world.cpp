// Worlds: their life, their time and their previews.

#include "world.hpp"

#include <rondel/core/detail/rule_support.hpp>

#include "format.hpp"

namespace rondel::c {
namespace {

WorldOptions optionsFromC(HeldWorld& held, const RondelWorldOptions& given) {
  WorldOptions options{.seed = given.seed};
  if (given.capacity != 0) options.capacity = given.capacity;
  if (given.onError == nullptr) return options;
  options.onError = [&held, given](const Error& error) {
    const HeldWorld::Callback callback(held);
    callback.check(given.onError(error.what(), given.context));
  };
  return options;
}

}  // namespace

constinit IdTable<HeldWorld> worlds;

void throwNotAlive(RondelEntity entity) {
  if (!handleFromC(entity)) throw Error("the entity is null");
  throw Error(
      formatted("the entity {}:{} has been destroyed, or is not of this world", entity.slot, entity.generation));
}

HeldWorld::HeldWorld(std::shared_ptr<const IndexedLibrary> library, const RondelWorldOptions& options)
    : names(std::move(library)),
      world(names->library.registry(), optionsFromC(*this, options)),
      view(&detail::viewOf(world)) {
  names->library.setUpWorld(world);
}

void HeldWorld::requireIdle() const {
  if (innermost != nullptr) throw Error("this cannot be done in one of the world's callbacks: wait until that returns");
}

}  // namespace rondel::c

using namespace rondel;
using namespace rondel::c;

bool rondelCreateWorld(RondelLibrary library, const RondelWorldOptions* options, RondelWorld* world) {
  return attempt(__func__, [&] {
    required(world, "world");
    world->id = worlds.add(std::make_unique<HeldWorld>(libraryOf(library), orDefaults(options)));
  });
}

bool rondelFreeWorld(RondelWorld world) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    held.requireIdle();
    worlds.take(world.id);
  });
}

bool rondelUpdate(RondelWorld world, double dt) {
  return inWorld(__func__, world, [&](HeldWorld& held) { held.world.update(dt); });
}

bool rondelAdvance(RondelWorld world, double seconds) {
  return inWorld(__func__, world, [&](HeldWorld& held) { held.world.advance(seconds); });
}

bool rondelTime(RondelWorld world, double* seconds) {
  return inWorld(__func__, world, [&](const HeldWorld& held) { *required(seconds, "seconds") = held.world.time(); });
}

bool rondelHash(RondelWorld world, uint64_t* hash) {
  return inWorld(__func__, world, [&](const HeldWorld& held) { *required(hash, "hash") = held.world.hash(); });
}

bool rondelWorldEntity(RondelWorld world, RondelEntity* entity) {
  return inWorld(__func__, world,
                 [&](const HeldWorld& held) { *required(entity, "entity") = handleToC(held.world.worldEntity()); });
}

bool rondelEntities(RondelWorld world, RondelEntity* entities, size_t capacity, size_t* count) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    giveList(held.world.entitiesByAge(), entities, capacity, count, handleToC);
  });
}

bool rondelPreview(RondelWorld world, const char* (*body)(RondelWorld world, void* context), void* context) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    required(body, "body");
    const HeldWorld::Callback callback(held);
    held.world.preview([&] { callback.check(body(world, context)); });
  });
}

bool rondelOdds(RondelWorld world, const char* (*body)(RondelWorld world, void* context, double* result), void* context,
                RondelChance* chances, size_t capacity, size_t* count) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    required(body, "body");
    const HeldWorld::Callback callback(held);
    const auto odds = held.world.odds([&] {
      double result = 0;
      callback.check(body(world, context, &result));
      return result;
    });
    giveList(odds, chances, capacity, count, [](const auto& way) { return RondelChance{way.value, way.probability}; });
  });
}
