// The rows that count memory. A program of its own, as its `operator new` would slow down the timed contenders.

#include <fmt/core.h>

#include "support/heap.hpp"
#include "worlds.hpp"

using namespace rondel;

namespace {

Prefab soldier(const Registry& registry, const std::string& name = "soldier") {
  return {registry, name, {{bench::startLife}, {Shield{}}, {Armor{}}, {SpikedArmor{}}, {HealthRegeneration{}}}};
}

constexpr double soldierData =
    sizeof(Life) + sizeof(Shield) + sizeof(Armor) + sizeof(SpikedArmor) + sizeof(HealthRegeneration);

void printRow(std::string_view name, double figure, double target) {
  fmt::print("| {} | {:.4g} | ≤ {} | {} |\n", name, figure, target, figure <= target ? "yes" : "**no**");
}

double bytesAnEntity(int kinds, int each) {
  const Registry registry = bench::standardRegistry();
  std::vector<Prefab> prefabs;
  prefabs.reserve(static_cast<std::size_t>(kinds));
  for (int kind = 0; kind < kinds; ++kind) prefabs.push_back(soldier(registry, "kind" + std::to_string(kind)));
  const std::ptrdiff_t before = test::heap().liveBytes;
  World world(registry);
  for (const Prefab& prefab : prefabs) {
    for (int made = 0; made < each; ++made) world.spawn(prefab);
  }
  return static_cast<double>(test::heap().liveBytes - before) / (kinds * each);
}

template <class Action>
double allocationsOnceWarm(Action action) {
  action();
  return static_cast<double>(test::allocationsIn(action));
}

}  // namespace

int main() {
  World world(bench::standardRegistry());
  const Prefab prefab = soldier(world.registry());
  const Entity first = world.spawn(prefab);
  const Entity second = world.spawn(prefab);
  fmt::print("| Memory | Rondel | Target | Met |\n|---|---|---|---|\n");
  printRow("allocations in a hit that reflects",
           allocationsOnceWarm([&] { first.dispatchEvent(events::damaged, {.amount = 200, .source = second}); }), 0);
  printRow("allocations in an update", allocationsOnceWarm([&] { world.update(bench::dt); }), 0);
  printRow("allocations in a spawn and a destroy", allocationsOnceWarm([&] { world.spawn(prefab).destroy(); }), 0);
  printRow(fmt::format("bytes an entity, 1M alike, with {} of data", soldierData), bytesAnEntity(1, 1'000'000),
           soldierData + 24);
  printRow("bytes an entity, 100 prefabs with 10 each", bytesAnEntity(100, 10), 800);
}
