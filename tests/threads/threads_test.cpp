// Built with ThreadSanitizer by the `threads` preset. It needs neither Catch2 nor the loader, to keep that build short.

#include <iostream>
#include <rondel/components.hpp>
#include <thread>

using namespace rondel;

namespace {

std::uint64_t fight(const Registry& registry, const Prefab& prefab, const Snapshot& start) {
  World world(registry);
  world.restore(start);
  for (int frame = 0; frame < 300; ++frame) {
    const Entity unit = world.spawn(prefab, Transform{world.random().between(0, 20)});
    unit.attachEvent("keyword" + std::to_string(frame), [](Event<>& event) { event.stopEvent(); });
    unit.dispatchEvent("damaged", {{"amount", 5}, {"element", "element" + std::to_string(frame)}});
    unit.attachComponent(Invulnerable{}, 0.2);
    world.update(0.1);
    if (frame % 50 == 0) world.restore(world.image());
  }
  return world.hash();
}

}  // namespace

int main() {
  Registry registry;
  addStandardComponents(registry);
  const Prefab prefab(
      registry, "imp",
      {{Life{}}, {Hitbox{}}, {ContactDamage{.amount = 30}}, {Resistance{.factors = {{"ice", 2}}}}, {DestroyOnDeath{}}});
  World first(registry);
  first.spawn(prefab);
  const Snapshot start = first.save();

  std::uint64_t there = 0;
  std::thread other([&] { there = fight(registry, prefab, start); });
  const std::uint64_t here = fight(registry, prefab, start);
  other.join();
  std::cout << "Two worlds on two threads gave " << here << " and " << there << '\n';
  return here == there ? 0 : 1;
}
