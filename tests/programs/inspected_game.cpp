// A small game that runs until it is killed, for test_inspector.py. It plays each frame in a second world too, which
// nobody inspects, and says so if the two ever differ.

#include <iostream>
#include <rondel/inspector.hpp>
#include <rondel/rollback.hpp>
#include <rondel/tools.hpp>
#include <thread>

using namespace rondel;

namespace {

const char* const units = R"({
  "prefabs": {
    "ring": {"components": {"Bonus": {"add": {"Attack.damage": 5}}}},
    "ward": {"components": {"Effect": {"duration": 1000}}},
    "hero": {"components": {"Life": {}, "Attack": {"damage": 10}, "Appearance": {"sprite": "</script><b>"}}, "children": ["ring", "ward"]},
    "</script><b>": {"components": {"Life": {"max": 1e9}, "Armor": {}}}
  }})";

/// The second player's input comes two frames late, and is guessed wrongly when it changes.
class Match {
 public:
  explicit Match(const Library& library)
      : world(library.registry()),
        hero_(world.spawn(library.prefab("hero"))),
        foe_(world.spawn(library.prefab("</script><b>"))) {}

  void playFrame(bool guesses) {
    const int frame = rollback_.frame();
    const int known = guesses ? frame - 2 : frame;
    rollback_.give(0, frame, false);
    if (known >= 0) rollback_.give(1, known, known % 4 == 0);
    rollback_.advance();
  }

  World world;

 private:
  Entity hero_;
  Entity foe_;
  Rollback<bool> rollback_{world, [this](World& own, std::span<const bool> attacks) {
                             if (attacks[1]) hero_.dispatchEvent(events::attack, {.target = foe_});
                             own.update(0.125);
                           }};
};

}  // namespace

int main(int argc, char** argv) try {
  const bool allowsEdits = argc > 1 && std::string_view(argv[1]) == "--edits";
  Registry registry;
  addStandardComponents(registry);
  const MemoryFiles files{{"units.json", units}};
  const Library library = loadLibrary(registry, {"units.json"}, {.files = &files});
  Match seen(library);
  Match unseen(library);
  Inspector inspector(seen.world, {.allowEdits = allowsEdits, .lines = 300});
  std::cout << inspector.address() << std::endl;
  for (bool areAlike = true;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    if (!inspector.poll()) continue;
    seen.playFrame(!allowsEdits);
    unseen.playFrame(!allowsEdits);
    if (areAlike && seen.world.hash() != unseen.world.hash()) {
      areAlike = false;
      std::cout << "The worlds differ." << std::endl;
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
