// Memory follows what is alive, not what has been.

#include <algorithm>
#include <rondel/core/detail/inspection.hpp>
#include <rondel/tools/trace_log.hpp>

#include "support/files.hpp"
#include "support/heap.hpp"

using namespace rondel;
using namespace test;

namespace {

constexpr int statusKinds = 30;

std::string statusName(std::uint32_t kind) { return "Status" + std::to_string(kind); }

/// A game in which every minute brings a reload that changes all its rules, and a wave of a new prefab.
class LongGame {
 public:
  void playMinute() {
    const std::string prefab = "wave" + std::to_string(1000 + ++minutes_);
    const Library next = load(libraryText(prefab));
    refreshEntities(world, library_, next);
    library_ = next;
    for (const Entity unit : world.entities()) {
      if (world.random().below(8) != 0 || minutes_ % 10 == 0) unit.destroy();
    }
    while (world.size() < 200) world.spawn(library_.prefab(prefab)).attachEvent(events::damaged, [](const Damage&) {});
    for (int turn = 0; turn < 6; ++turn) {
      for (const Entity unit : world.entities()) changeAndHit(unit);
      world.update(10);
    }
    world.save(snapshot_);
  }

  World world{standardRegistry()};

 private:
  [[nodiscard]] std::string libraryText(const std::string& prefab) const {
    std::string text = R"({"components": {)";
    for (std::uint32_t kind = 0; kind < statusKinds; ++kind) {
      text += (kind == 0 ? "\"" : ", \"") + statusName(kind) +
              R"(": {"fields": {"ticks": 0}, "rules": [{"every": 15, "do": "ticks += 1"},
              {"on": "damaged", "priority": 500, "do": "event.amount += )" +
              std::to_string(1000 + minutes_) + "\"}]}";
    }
    return text + R"(}, "prefabs": {")" + prefab + R"(": {"components": {"Life": {"max": 1e12}, "Armor": {}}}}})";
  }

  void changeAndHit(Entity unit) {
    Random& random = world.random();
    const std::string status = statusName(random.below(statusKinds));
    if (!unit.removeComponent(status))
      unit.attachComponent(Instance(world.registry().findComponent(status)), random.between(1, 80));
    if (random.below(20) == 0)
      unit.setPriorities("Armor", {{events::damaged, static_cast<int>(random.below(100'000))}});
    unit.dispatchEvent(events::damaged, {.amount = 1});
  }

  Library library_;
  Snapshot snapshot_;
  int minutes_ = 0;
};

}  // namespace

TEST_CASE("a long game of random statuses, reloads and waves keeps its memory and its saves flat") {
  const std::ptrdiff_t before = heap().liveBytes;
  LongGame game;
  // The most of each, as both go up and down with the waves.
  const auto play = [&](int minutes) {
    std::pair<std::ptrdiff_t, std::size_t> most;
    for (int minute = 1; minute <= minutes; ++minute) {
      game.playMinute();
      most.first = std::max(most.first, heap().liveBytes - before);
      if (minute % 10 == 0) most.second = std::max(most.second, formatWorld(game.world).size());
    }
    detail::validate(game.world);
    return most;
  };
  const auto [earlyBytes, earlySave] = play(100);
  play(200);
  const auto [lateBytes, lateSave] = play(100);
  CHECK(lateBytes < 4'000'000);
  CHECK(lateBytes <= earlyBytes + earlyBytes / 10);
  CHECK(lateSave <= earlySave + earlySave / 10);
}

TEST_CASE("a world gives back the components' pages of an army that is gone") {
  World world(standardRegistry());
  const Prefab soldier(world.registry(), "soldier", {{Life{}}, {Shield{}}, {Transform{}}, {Motion{}}});
  const std::ptrdiff_t before = heap().liveBytes;
  for (int made = 0; made < 100'000; ++made) world.spawn(soldier);
  const std::ptrdiff_t full = heap().liveBytes - before;
  for (const Entity unit : world.entities()) unit.destroy();
  for (int frame = 0; frame < 256; ++frame) world.update(1.0 / 60);
  CHECK(heap().liveBytes - before < full / 5);
  CHECK(world.spawn(soldier).read(&Life::health) == 100);
  detail::validate(world);
}

TEST_CASE("a listener takes at most 128 bytes, and leaves none behind") {
  World world(standardRegistry());
  constexpr std::ptrdiff_t count = 6400;
  for (int made = 0; made < count; ++made) world.spawn(Life{});
  const std::vector<Entity> units = world.entities();
  std::vector<Listener> tokens(units.size());
  double shown = 0;
  const auto attachAll = [&] {
    for (std::size_t index = 0; index < units.size(); ++index)
      tokens[index] = units[index].attachEvent(events::damaged, [&shown](const Damage& hit) { shown += hit.dealt; });
  };
  const std::ptrdiff_t before = heap().liveBytes;
  attachAll();
  const std::ptrdiff_t once = heap().liveBytes - before;
  CHECK(once <= 128 * count);
  for (int round = 0; round < 5; ++round) {
    for (std::size_t index = 0; index < units.size(); ++index) units[index].removeEvent(events::damaged, tokens[index]);
    attachAll();
  }
  CHECK(heap().liveBytes - before <= once + 1000);
  CHECK(allocationsIn([&] { world.broadcast(events::damaged, {.amount = 1}); }) == 0);
  CHECK(shown == count);
}

TEST_CASE("renewing a long duration again and again takes no more memory") {
  World world(standardRegistry());
  const Entity unit = world.spawn(Life{});
  const auto renew = [&](int times) {
    for (int done = 0; done < times; ++done) unit.attachComponent(Vulnerable{}, 1e6 + done);
  };
  renew(5000);
  CHECK(peakBytesIn([&] { renew(100'000); }) == 0);
  CHECK(unit.timeLeft<Vulnerable>() == 1e6 + 99'999);
}

TEST_CASE("memory stays flat while rules build text for an hour") {
  World world(loadRules(R"(
event told { words = '' }
component Herald {
  line = ''
  recent: texts
  seen = {none: 0}
  every 0.1 {
    line = 'At ' + time + ' the die fell as ' + roll(1, 1000000)
    recent = take([line] + recent, 5)
    seen = {}
    seen[line] = 1
    queue(self, 'told', {words: line + '!'})
  }
  on told { if event.words == line { line = 'never' } }
})",
                        R"({"prefabs": {"herald": {"components": {"Herald": {}}}}})")
                  .registry());
  const Entity herald = world.spawn(world.prefab("herald"));
  const auto bytesAfter = [&](int seconds) {
    for (int second = 0; second < seconds; ++second) world.update(1);
    return heap().liveBytes;
  };
  const std::ptrdiff_t early = bytesAfter(60);
  CHECK(bytesAfter(3540) <= early + 1000);
  CHECK(herald.read("Herald", "line").as<std::string>().starts_with("At 3"));
}

TEST_CASE("a log of the latest lines keeps its memory flat, while entities come and go") {
  World world(standardRegistry());
  TraceLog log(world);
  log.keepLatest(500);
  const auto mostBytesIn = [&](int frames) {
    std::ptrdiff_t most = 0;
    for (int frame = 0; frame < frames; ++frame) {
      world.spawn(Life{}, DestroyOnDeath{}).dispatchEvent(events::damaged, {.amount = 100});
      world.update(1);
      most = std::max(most, heap().liveBytes);
    }
    return most;
  };
  const std::ptrdiff_t early = mostBytesIn(1000);
  CHECK(mostBytesIn(10'000) <= early + 10'000);
}
