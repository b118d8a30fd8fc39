#include <array>
#include <rondel/components.hpp>
#include <rondel/core/detail/inspection.hpp>
#include <rondel/prefabs.hpp>
#include <stdexcept>

#include "fuzz/target.hpp"

namespace {

rondel::Registry withPatchedHero(rondel::Registry registry) {
  const rondel::Prefab ring(registry, "ring", {{rondel::Armor{.reduction = 2}}});
  const rondel::Prefab sack(registry, "sack", {{rondel::Life{}}}, {{ring}});
  const rondel::Prefab hero(registry, "hero", {{rondel::Life{.max = 50}}}, {{sack, "bag"}, {ring, "left", 2}});
  registry.addPrefabs(std::array{ring, sack, hero});
  registry.retire("potion");
  return registry;
}

}  // namespace

/// A stored entity that is accepted must leave a sound world. A save that is must give a world that works, and that
/// saves and loads again to the same state.
void tryInput(const rondel::Registry& registry, std::string_view text) {
  rondel::World world(registry);
  std::vector<rondel::Diagnostic> unheard;
  tryParseEntity(world, text, "fuzz.json", unheard, {.rebase = true});
  rondel::detail::validate(world);
  parseWorld(world, text, "fuzz.save.json");
  world.spawn(rondel::Life{});
  world.update(1);

  rondel::World again(registry);
  try {
    parseWorld(again, formatWorld(world), "again.save.json");
  } catch (const rondel::LoadError& error) {
    throw std::logic_error(error.what());
  }
  if (again.hash() != world.hash()) throw std::logic_error("saving and loading changed the world");

  // Whatever the save says of its prefabs and origins, a rebase must leave a sound world.
  static const rondel::Registry patched = withPatchedHero(registry);
  rondel::World rebased(patched);
  parseWorld(rebased, text, "fuzz.save.json", {.rebase = true});
  rondel::detail::validate(rebased);
}
