#include "own_components.hpp"

#include <fmt/core.h>

#include <rondel/prefabs.hpp>

#include "with_file.hpp"

namespace bench {

using namespace rondel;

Registry ownRegistry(bool fused) {
  Registry registry;
  registry.addEvent(events::died);
  registry.add<OwnShield, OwnArmor, OwnLife, OwnSpikes, Unfused>();
  for (const TypePtr& buff : forEachBuff([]<class T>(T) { return typeOf<T>(); })) registry.add(buff);
  std::string text;
  for (std::size_t index = registry.components().size(); index < 200; ++index) {
    text += fmt::format(R"({}"Other{}": {{"rules": [{{"on": "damaged", "priority": {}, "do": "event.amount += 1"}}]}})",
                        text.empty() ? "" : ",", index, 3 * static_cast<int>(index) - 300);
  }
  loadLibrary(registry, {TemporaryFile(R"({"components": {)" + text + "}}").file});
  if (fused) {
    registry.fuse<&OwnShield::onDamaged, &OwnArmor::onDamaged, &OwnLife::onDamaged, &OwnSpikes::onDamaged>(
        events::damaged);
  }
  return registry;
}

void apply(Entity unit, const BuffChange& change) {
  static const auto ways = forEachBuff([]<class T>(T) {
    return +[](Entity target, bool gains) {
      if (gains) {
        target.attachComponent(T{});
      } else {
        target.removeComponent<T>();
      }
    };
  });
  ways[change.kind](unit, change.gains);
}

}  // namespace bench
