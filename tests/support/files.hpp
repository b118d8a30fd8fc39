#pragma once

#include <filesystem>
#include <rondel/prefabs.hpp>
#include <string>

#include "support/support.hpp"

namespace test {

/// A temporary folder that is the working folder while it lives.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

 private:
  std::filesystem::path before_;
  std::filesystem::path path_;
};

void write(const std::filesystem::path& file, std::string_view text);
std::string read(const std::filesystem::path& file);
/// A file or folder of the source tree.
std::filesystem::path source(std::string_view path);

/// Loads `text` as the file units.json.
rondel::Library load(std::string_view text, rondel::Registry registry = standardRegistry());
/// Loads the files game.rules and units.json.
rondel::Library loadRules(std::string_view rules, std::string_view json = "{}",
                          const rondel::Registry& registry = standardRegistry());
/// What loading `text` as a library or a scenario says, errors and warnings alike.
std::string diagnose(std::string_view text, const rondel::Registry& registry = standardRegistry());
/// Runs `text` as a scenario. Gives what went wrong, or an empty string.
std::string play(std::string_view text, const rondel::Registry& registry = standardRegistry());

struct Ran {
  int status = 0;
  std::string out;
  std::string err;
};
Ran cli(const Strings& arguments, const rondel::Registry& registry = standardRegistry());

}  // namespace test
