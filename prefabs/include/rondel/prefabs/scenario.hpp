#pragma once

#include <cstdint>
#include <rondel/prefabs/detail/script.hpp>
#include <rondel/prefabs/library.hpp>
#include <string>

namespace rondel {

/// A scenario file, loaded and checked. `rondel::replay` runs it.
struct Scenario : detail::Script {
  std::string file{};
  std::string doc{};
  /// Its own prefabs and those that it includes, with the registry and all the warnings.
  Library library{};
  /// Of its world's random generator.
  std::uint64_t seed = 0;
};

/// Throws `LoadError`, with all the mistakes, or if the file has no `steps`.
Scenario loadScenario(const Registry& registry, const std::filesystem::path& file, const LoadOptions& options = {});
/// `loadScenario`, from text. `file` names it in messages, and is what its includes are relative to.
Scenario parseScenario(const Registry& registry, std::string_view text, const std::filesystem::path& file,
                       const LoadOptions& options = {});

/// `loadScenario` in the manner of `tryLoadLibrary`.
std::optional<Scenario> tryLoadScenario(const Registry& registry, const std::filesystem::path& file,
                                        std::vector<Diagnostic>& diagnostics, const LoadOptions& options = {});

}  // namespace rondel
