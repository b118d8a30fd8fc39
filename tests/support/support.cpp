#include <fstream>
#include <random>
#include <rondel/tools.hpp>
#include <sstream>

#include "support/files.hpp"

namespace test {

namespace fs = std::filesystem;

rondel::Registry standardRegistry() {
  rondel::Registry registry;
  rondel::addStandardComponents(registry);
  return registry;
}

void expectParts(const std::string& text, const Strings& parts) {
  std::size_t from = 0;
  for (const std::string& part : parts) {
    INFO("looking for: " << part << "\nin: " << text);
    const std::size_t found = text.find(part, from);
    CHECK(found != std::string::npos);
    if (found != std::string::npos) from = found + part.size();
  }
}

Strings chainOf(rondel::Entity entity, rondel::Name keyword) {
  Strings chain;
  for (const auto& handler : entity.getEventList(keyword)) chain.emplace_back(handler.component);
  return chain;
}

Folder::Folder() : before_(fs::current_path()) {
  do {
    path_ = fs::temp_directory_path() / ("rondel-test-" + std::to_string(std::random_device()()));
  } while (!fs::create_directory(path_));
  fs::current_path(path_);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::current_path(before_, ignored);
  fs::remove_all(path_, ignored);
}

void write(const fs::path& file, std::string_view text) {
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << text;
}

std::string read(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

fs::path source(std::string_view path) { return fs::path(RONDEL_SOURCE_DIR) / path; }

rondel::Library load(std::string_view text, rondel::Registry registry) {
  const Folder folder;
  write("units.json", text);
  return loadLibrary(registry, {"units.json"});
}

rondel::Library loadRules(std::string_view rules, std::string_view json, const rondel::Registry& registry) {
  const Folder folder;
  write("game.rules", rules);
  write("units.json", json);
  rondel::Registry own = registry;
  return loadLibrary(own, {"game.rules", "units.json"});
}

std::string diagnose(std::string_view text, const rondel::Registry& registry) {
  const Folder folder;
  write("units.json", text);
  return cli({"check", "units.json"}, registry).err;
}

std::string play(std::string_view text, const rondel::Registry& registry) {
  const rondel::Replay result = replay(parseScenario(registry, text, "fight.json"));
  std::ostringstream faults;
  if (!result.passed()) faults << result;
  return faults.str();
}

Ran cli(const Strings& arguments, const rondel::Registry& registry) {
  std::ostringstream out;
  std::ostringstream err;
  const int status = runCli(registry, arguments, out, err);
  return {status, out.str(), err.str()};
}

}  // namespace test
