#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <rondel/prefabs/library.hpp>
#include <rondel/tools/cli.hpp>
#include <string>

#include "cli/console.hpp"

namespace rondel::detail {

/// The command line, parsed. Each command reads the members that it has options for.
struct Request {
  Registry registry;
  Paths paths{};
  bool strict = false;
  bool json = false;
  bool trace = false;
  bool explain = false;
  std::vector<std::string> only{};
  std::vector<std::string> follow{};
  std::optional<std::uint64_t> lines{};
  bool watch = false;
  bool serve = false;
  PageServerFactory pageServer = nullptr;
  bool markdown = false;
  std::optional<std::uint64_t> seed{};
  bool checkRestore = false;
  std::filesystem::path save{};
  std::filesystem::path load{};
  std::filesystem::path junit{};
  std::filesystem::path output{};
  std::string prefab{};
  std::filesystem::path folder{};

  /// A duel's two prefabs, or a diff's two libraries or studies.
  std::array<std::string, 2> pair{};
  std::vector<std::string> attackers{};
  std::vector<std::string> defenders{};
  bool csv = false;
  std::optional<std::uint64_t> runs{};
  std::optional<std::uint64_t> threads{};
  std::optional<double> tick{};
  std::uint64_t shard = 1;
  std::uint64_t shards = 1;
  /// The one run to write as a scenario, or to replay.
  std::optional<std::uint64_t> oneRun{};
  std::optional<std::uint64_t> maxEntities{};
  bool rebase = false;
  std::vector<std::string> set{};
  std::vector<std::string> sweeps{};
  std::string sort{};
  std::string solve{};
  std::string goal{};
  bool exact = false;
  std::filesystem::path html{};

  [[nodiscard]] LoadOptions loadOptions() const {
    return {.strict = strict, .start = load, .set = set, .rebase = rebase};
  }
};

Status demoCommand(const Request& request, Console& console);
Status initCommand(const Request& request, Console& console);
Status runCommand(const Request& request, Console& console);
Status checkCommand(const Request& request, Console& console);
Status lspCommand(const Request& request, Console& console);
Status showCommand(const Request& request, Console& console);
Status componentsCommand(const Request& request, Console& console);
Status schemaCommand(const Request& request, Console& console);
Status matrixCommand(const Request& request, Console& console);
Status diffCommand(const Request& request, Console& console);
/// Whether a diff is of two scenarios with measures, and the command for that.
bool comparesStudies(const Request& request);
Status diffStudiesCommand(const Request& request, Console& console);
Status duelCommand(const Request& request, Console& console);
Status simulateCommand(const Request& request, Console& console);
Status exportCommand(const Request& request, Console& console);
Status mergeCommand(const Request& request, Console& console);
Status reportCommand(const Request& request, Console& console);

}  // namespace rondel::detail
