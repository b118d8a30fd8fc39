#include <rondel/prefabs/detail/explanation.hpp>
#include <rondel/prefabs/scenario.hpp>

#include "fuzz/target.hpp"

void tryInput(const rondel::Registry& registry, std::string_view text) {
  // An include would read whatever is on this machine.
  std::string letters;
  for (const char byte : text) {
    if (byte != 0) letters += static_cast<char>(byte | 0x20);
  }
  if (letters.find("nclu") != std::string::npos) return;

  const rondel::Library library = rondel::parseScenario(registry, text, "fuzz.json").library;
  for (const rondel::Prefab& prefab : library.prefabs()) (void)rondel::detail::explain(library, prefab.name());
}
