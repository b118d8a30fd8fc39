// The live inspector, in a build that has one.

#include "values.hpp"
#include "world.hpp"

#ifdef RONDEL_HAS_INSPECTOR
#include <rondel/inspector.hpp>
#endif

using namespace rondel;
using namespace rondel::c;

bool rondelStartInspector(RondelWorld world, [[maybe_unused]] int32_t port, [[maybe_unused]] bool allowEdits,
                          const char** address) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    required(address, "address");
    held.requireIdle();
    if (held.inspector) throw Error("an inspector has been started already");
#ifdef RONDEL_HAS_INSPECTOR
    const auto inspector =
        std::make_shared<Inspector>(held.world, InspectorOptions{.port = port, .allowEdits = allowEdits});
    *address = giveText(inspector->address());
    held.inspector = inspector;
#else
    throw Error("this build of Rondel has no inspector, which needs cpp-httplib");
#endif
  });
}

bool rondelPollInspector(RondelWorld world, bool* plays) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    required(plays, "plays");
    held.requireIdle();
    if (!held.inspector) throw Error("no inspector has been started");
#ifdef RONDEL_HAS_INSPECTOR
    *plays = static_cast<Inspector*>(held.inspector.get())->poll();
#endif
  });
}

bool rondelEndInspector(RondelWorld world) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    held.requireIdle();
    held.inspector.reset();
  });
}
