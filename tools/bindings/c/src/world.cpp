// Worlds: their life, their time and their previews.

#include "world.hpp"

#include <rondel/core/detail/rule_support.hpp>

#include "format.hpp"
#include "handle_text.hpp"
#include "values.hpp"

namespace rondel::c {
namespace {

/// As in a rule.
constexpr std::int32_t mostDice = 1'000'000;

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
      formatted("the entity {} has been destroyed, or is not of this world", detail::handleText(handleFromC(entity))));
}

HeldWorld::HeldWorld(std::shared_ptr<LoadedFiles> from, const RondelWorldOptions& options)
    : library(std::move(from)),
      names(library->latest()),
      owned(std::make_unique<World>(names->library.registry(), optionsFromC(*this, options))),
      world(*owned),
      view(&detail::viewOf(world)) {
  view->host = this;
}

HeldWorld::HeldWorld(std::shared_ptr<LoadedFiles> from, World& borrowed)
    : library(std::move(from)), names(library->namesForOwnWorld()), world(borrowed), view(&detail::viewOf(world)) {
  view->host = this;
}

HeldWorld::~HeldWorld() {
  for (const auto& [dependent, free] : std::exchange(dependents, {})) free(dependent);
  view->host = nullptr;
}

HeldWorld& HeldWorld::enter(std::unique_ptr<HeldWorld> held) {
  HeldWorld& entered = *held;
  entered.id = {worlds.add(std::move(held))};
  return entered;
}

void throwNotChangeable() { throw Error("a modifier or a pure function cannot change the world, or roll its dice"); }

void HeldWorld::requireIdle() const {
  if (innermost != nullptr) throw Error("this cannot be done in one of the world's callbacks: wait until that returns");
}

}  // namespace rondel::c

using namespace rondel;
using namespace rondel::c;

bool rondelCreateWorld(RondelLibrary library, const RondelWorldOptions* options, RondelWorld* world) {
  return attempt(__func__, [&] {
    required(world, "world");
    // The handlers of the world entity need its id.
    HeldWorld& held = HeldWorld::enter(std::make_unique<HeldWorld>(libraryOf(library), orDefaults(options)));
    try {
      held.names->library.setUpWorld(held.world);
    } catch (...) {
      worlds.take(held.id.id);
      throw;
    }
    *world = held.id;
  });
}

bool rondelFreeWorld(RondelWorld world) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    held.requireIdle();
    worlds.take(world.id);
  });
}

bool rondelLibraryOf(RondelWorld world, RondelLibrary* library) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    required(library, "library");
    *library = giveLibrary(held.library);
  });
}

bool rondelRefresh(RondelWorld world, const char** notes) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    held.requireIdle();
    // The handlers that it runs may use the ids of new names.
    const std::shared_ptr<const IndexedLibrary> before = std::exchange(held.names, held.library->latest());
    std::vector<Diagnostic> said;
    refreshEntities(held.world, before->library, held.names->library, said);
    std::string text;
    for (const Diagnostic& note : said) text += note.str();
    if (notes != nullptr) *notes = giveText(std::move(text));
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

bool rondelRoll(RondelWorld world, int32_t count, int32_t sides, int64_t* sum) {
  return changeWorld(__func__, world, [&](HeldWorld& held) {
    required(sum, "sum");
    if (count < 0 || count > mostDice || sides < 1)
      throw Error(formatted("a roll takes 0 to {} dice of at least one side, not {}d{}", mostDice, count, sides));
    *sum = static_cast<std::int64_t>(
        held.world.random().roll(static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(sides)));
  });
}

bool rondelRollChance(RondelWorld world, double probability, bool* happens) {
  return changeWorld(__func__, world, [&](HeldWorld& held) {
    required(happens, "happens");
    *happens = held.world.random().chance(probability);
  });
}

bool rondelIsPreviewing(RondelWorld world, bool* isPreviewing) {
  return inWorld(__func__, world,
                 [&](const HeldWorld& held) { *required(isPreviewing, "isPreviewing") = held.world.previewing(); });
}

bool rondelNote(RondelWorld world, const char* text) {
  return inWorld(__func__, world, [&](HeldWorld& held) { held.world.note(textFromC(text, "text")); });
}

bool rondelWorldEntity(RondelWorld world, RondelEntity* entity) {
  return inWorld(__func__, world,
                 [&](const HeldWorld& held) { *required(entity, "entity") = handleToC(held.world.worldEntity()); });
}

bool rondelPreview(RondelWorld world, const char* (*body)(RondelWorld world, void* context), void* context) {
  return changeWorld(__func__, world, [&](HeldWorld& held) {
    required(body, "body");
    const HeldWorld::Callback callback(held);
    held.world.preview([&] { callback.check(body(world, context)); });
  });
}

bool rondelOdds(RondelWorld world, const char* (*body)(RondelWorld world, void* context, double* result), void* context,
                RondelChance* chances, size_t capacity, size_t* count) {
  return changeWorld(__func__, world, [&](HeldWorld& held) {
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
