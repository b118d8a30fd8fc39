#include <rondel/prefabs.hpp>

#include "fuzz/target.hpp"
#include "support/loot.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const rondel::Registry registry = test::lootRegistry();
  try {
    tryInput(registry, {reinterpret_cast<const char*>(data), size});
  } catch (const rondel::LoadError& error) {
    if (error.diagnostics().empty()) throw;
  }
  return 0;
}
