#include "plugin.hpp"

Plugin PLUGIN() {
  return {
      rondel::typeOf<Ward>().get(),
      [](rondel::Registry& registry) { registry.add<Ward>(); },
      [](rondel::Entity entity) { entity.attachComponent(Ward{}); },
      [](rondel::Entity entity) {
        entity.dispatchEvent(rondel::events::damaged, {.amount = 5, .element = "ice"});
        return entity.read(&Ward::charges);
      },
  };
}
