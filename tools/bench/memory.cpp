// The rows that count memory. A program of its own, as its `operator new` would slow down the timed contenders.

#include <fmt/core.h>

#include <rondel/compare.hpp>
#include <rondel/effects.hpp>
#include <rondel/mirror.hpp>
#include <rondel/prefabs.hpp>

#include "editor.hpp"
#include "library_text.hpp"
#include "long_games.hpp"
#include "rondel_battle.hpp"
#include "support/heap.hpp"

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

template <class Action>
double bytesKeptBy(Action action) {
  const std::ptrdiff_t before = test::heap().liveBytes;
  action();
  return static_cast<double>(test::heap().liveBytes - before);
}

double bytesAListener() {
  constexpr int count = 100'000;
  World world(bench::standardRegistry());
  for (int made = 0; made < count; ++made) world.spawn(Life{});
  double shown = 0;
  const double bytes = bytesKeptBy([&] {
    for (const Entity unit : world.entities())
      unit.attachEvent(events::damaged, [&shown](const Damage& hit) { shown += hit.dealt; });
  });
  return bytes / count;
}

void printBuffRows() {
  std::optional<bench::ChangingBuffs> game;
  std::optional<bench::BuffChanges> script;  // The game holds one too, which is not the world's.
  const double early = bytesKeptBy([&] { game.emplace(1); }) - bytesKeptBy([&] { script.emplace(); });
  const double late = early + bytesKeptBy([&] {
                        for (int done = 1; done < 10; ++done) game->run();
                      });
  printRow("MB for 10k entities and 40 kinds of buff, after 10M changes", late / 1e6, 32);
  printRow("the same, against after 1M", late / early, 1.1);
}

void printVeteranRows(std::string_view name, bench::Veterans::Past past) {
  std::optional<bench::Veterans> young;
  std::optional<bench::Veterans> old;
  const double youngBytes = bytesKeptBy([&] { young.emplace(past, 10); });
  printRow(fmt::format("bytes after 1,000 {}, against after 10", name),
           bytesKeptBy([&] { old.emplace(past, 1000); }) / youngBytes, 1.1);
  printRow(fmt::format("save size after 1,000 {}, against after 10", name),
           static_cast<double>(formatWorld(old->world).size()) / static_cast<double>(formatWorld(young->world).size()),
           1.1);
}

/// Counts only the numbers of the entities that stay, though the packet also has the poisons that come and go.
void printPacketRows() {
  bench::with_rondel::Battle battle(10'000);
  World client(battle.world.registry());
  Mirror mirror(client);
  Publisher publisher(battle.world);
  const std::vector<std::byte> whole = publisher.packet();
  printRow("the battle's first packet, against its save",
           static_cast<double>(whole.size()) / static_cast<double>(formatWorld(battle.world).size()), 0.1);
  publisher.acknowledge(mirror.apply(whole));
  battle.director.play(battle, 1);
  const auto isOfNumber = [](const Difference& one) {
    return one.first.kind() == Value::Kind::number && !one.component.empty();
  };
  const auto numbers = std::ranges::count_if(compareWorlds(client, battle.world), isOfNumber);
  printRow("bytes of a frame's packet, for each changed number",
           static_cast<double>(publisher.packet().size()) / static_cast<double>(numbers), 12);
}

/// Each edit gives a prefab a name that none has had.
void printEditorRow() {
  bench::Editor editor(bench::libraryText(10'000));
  std::size_t edits = 0;
  const auto mostBytesUpTo = [&](std::size_t last) {
    std::size_t most = 0;
    while (edits < last) {
      editor.renameAndWait(++edits);
      most = std::max(most, editor.residentBytes());
    }
    return static_cast<double>(most);
  };
  const double early = mostBytesUpTo(100);
  printRow(fmt::format("the language server's peak over 1,000 edits of 10k prefabs, against its {:.0f} MB over 100",
                       early / 1e6),
           mostBytesUpTo(1000) / early, 1.1);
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
  const Prefab blessing(world.registry(), "blessing",
                        {{Effect{}}, {Bonus{.add = {{"Armor.reduction", 5}, {"Life.max", 9}}}}});
  printRow("allocations in an effect and its expiry", allocationsOnceWarm([&] {
             apply(first, blessing);
             world.update(1);
           }),
           0);
  printRow(fmt::format("bytes an entity, 1M alike, with {} of data", soldierData), bytesAnEntity(1, 1'000'000),
           soldierData + 24);
  printRow("bytes an entity, 100 prefabs with 10 each", bytesAnEntity(100, 10), 800);
  printRow("bytes a listener", bytesAListener(), 128);
  printBuffRows();
  printPacketRows();
  printVeteranRows("reloads", bench::Veterans::Past::reloads);
  printVeteranRows("waves", bench::Veterans::Past::waves);
  printEditorRow();
}
