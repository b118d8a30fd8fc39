#pragma once

#include <cstdint>
#include <optional>
#include <rondel/prefabs/library.hpp>
#include <string>

#include "cli/console.hpp"

namespace rondel::detail {

/// The command line, parsed. Each command reads the members that it has options for.
struct Request {
  Registry registry;
  std::vector<std::string> paths{};
  bool strict = false;
  bool json = false;
  bool trace = false;
  bool watch = false;
  bool markdown = false;
  std::optional<std::uint64_t> seed{};
  bool checkRestore = false;
  std::string save{};
  std::string load{};
  std::string junit{};
  std::string output{};
  std::string prefab{};
  std::string folder{};
};

Status demoCommand(const Request& request, Console& console);
Status initCommand(const Request& request, Console& console);
Status runCommand(const Request& request, Console& console);
Status checkCommand(const Request& request, Console& console);
Status showCommand(const Request& request, Console& console);
Status componentsCommand(const Request& request, Console& console);
Status schemaCommand(const Request& request, Console& console);

}  // namespace rondel::detail
