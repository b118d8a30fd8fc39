#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <rondel/prefabs/scenario.hpp>
#include <string>
#include <vector>

namespace rondel {

struct ReplayOptions {
  /// Fills `Replay::trace`.
  bool trace = false;
  /// In place of the file's seed.
  std::optional<std::uint64_t> seed{};
  /// Catches a member that is left out of `describe`: runs the scenario again, moving it through a save again and
  /// again, and makes the first difference an error that names the step, the entity and the field.
  bool checkRestore = false;
  /// Writes the final world and its names to this save file, unless a step threw. Throws `Error` if it cannot.
  std::filesystem::path save{};
  /// A spawn past this many live entities is an error. By default it is 2,000,000 more than the steps spawn or load.
  std::optional<std::uint64_t> maxEntities{};
  /// Fills `Replay::trace`, and has it explain each number of a rule, as `TraceLog::explain` does.
  bool explain = false;
  /// Each fills `Replay::trace`, and narrows it: to these keywords, as `TraceLog::keepOnly` does, and to the entities
  /// with these names, as `focus` does. An unknown one is an `Error`.
  std::vector<std::string> only{};
  std::vector<std::string> follow{};
  /// The most lines of trace for one step, by default 2,000; and for one failure, by default 18.
  std::optional<std::size_t> lines{};
};

/// An expectation that did not hold. One in a `repeat` is listed for the first time that it failed.
struct Failure {
  Location where{};
  /// "hero.Life.health", "70" and "50". For a `check` step, its condition, "true" and "false".
  std::string path{};
  std::string expected{};
  std::string actual{};
  /// What last changed that value, with the way down to it.
  std::string trace{};

  /// "expected hero.Life.health to be 70, but it is 50"
  [[nodiscard]] std::string message() const;
  /// The place, the message and the trace.
  [[nodiscard]] std::string str(bool color = false) const;
};

/// What came of running a scenario.
struct Replay {
  std::string file{};
  /// How many were checked.
  std::size_t expectations = 0;
  std::vector<Failure> failures{};
  /// What a step threw, which ended the run.
  std::optional<Diagnostic> error{};
  std::vector<Diagnostic> warnings{};
  std::string trace{};

  /// The world at the end. `entities` maps each name to its components and their fields, or to null if it is dead.
  double time = 0;
  std::uint64_t hash = 0;
  Value entities{};
  /// Each of the scenario's measures, by name, unless a step threw. A flag counts as 0 or 1.
  Value measures{};

  [[nodiscard]] bool passed() const { return failures.empty() && !error; }
};

/// The failures and the error, or a line that says that it passed. A failure mostly follows from an earlier one, so
/// past 30 lines each further one gets only its message.
std::ostream& operator<<(std::ostream& out, const Replay& replay);

/// Runs a scenario in a world of its own. A failed expectation does not end the run; to explain it, the scenario is run
/// twice more.
Replay replay(const Scenario& scenario, const ReplayOptions& options = {});
/// Loads it first, and throws `LoadError` if that fails.
Replay replay(const Registry& registry, const std::filesystem::path& file, const ReplayOptions& options = {});

}  // namespace rondel
