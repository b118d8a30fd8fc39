#include <rondel/prefabs/detail/explanation.hpp>
#include <rondel/prefabs/scenario.hpp>

#include "fuzz/target.hpp"

void tryInput(const rondel::Registry& registry, std::string_view text) {
  const rondel::MemoryFiles none;  // An include would otherwise read whatever is on this machine.
  const rondel::Library library = rondel::parseScenario(registry, text, "fuzz.json", {.files = &none}).library;
  for (const rondel::Prefab& prefab : library.prefabs()) (void)rondel::detail::explain(library, prefab.name());
}
