#include <iostream>
#include <rondel/inspector.hpp>
#include <rondel/tools.hpp>

using namespace rondel;

namespace game {

void playInspected(World& world, const std::function<bool()>& isRunning) {
  Inspector inspector(world, {.allowEdits = true});
  std::cout << inspector.address() << '\n';
  while (isRunning()) {
    if (inspector.poll()) world.update(1.0 / 60);
  }
}

void hitAndTell(World& world, Entity orc) {
  TraceLog log(world);
  log.keepLatest(1000);
  orc.dispatchEvent(events::damaged, {.amount = 5});
  std::cout << log.str() << inspect(orc);
}

}  // namespace game
