#include <rondel/prefabs.hpp>
#include <stdexcept>

#include "fuzz/target.hpp"

/// A save that is accepted must give a world that works, and that saves and loads again to the same state.
void tryInput(const rondel::Registry& registry, std::string_view text) {
  rondel::World world(registry);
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
}
