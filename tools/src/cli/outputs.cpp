#include "cli/outputs.hpp"

#include <algorithm>
#include <rondel/prefabs/detail/text.hpp>

#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

namespace fs = std::filesystem;

/// How the program's own output starts, as `foldedContents` gives it. The last is a save whose keys a tool has sorted.
constexpr std::array outputStarts{R"({"format":"rondelsave")",
                                  R"({"$schema":"http://json-schema.org/)",
                                  R"({"cells":)",
                                  R"({"runs":)",
                                  R"({"solve":)",
                                  R"({"file":)",
                                  "<!doctype",
                                  "<?xml",
                                  "#componentsandkeywords",
                                  R"({"blocks":)"};

bool namesSourceKey(std::string_view text) {
  for (const std::string_view key :
       {"steps", "prefabs", "components", "events", "include", "tables", "functions", "world"}) {
    for (const char* after : {"\":", "\"{", "\"[", "':", "”:", ":{", ":["}) {
      if (text.find(std::string(key) + after) != std::string_view::npos) return true;
    }
  }
  return false;
}

/// Any table that is not the matrix or a study, which these titles give away.
bool isUsersSheet(const fs::path& file, std::string_view text) {
  const auto has = [&](std::string_view part) { return text.substr(0, 500).find(part) != std::string_view::npos; };
  const bool isOwn = (has("attacker") && has("defender")) || (has("mean") && (has("low") || has("probability")));
  return isSheet(file) && !isOwn &&
         (has(",") || has(";") || has("name") || (!text.empty() && folded(pathText(file.extension())) == ".tsv"));
}

bool isSource(const fs::path& file) {
  const std::string text = foldedContents(file);
  if (std::ranges::any_of(outputStarts, [&](const char* start) { return text.starts_with(start); })) return false;
  if (namesSourceKey(text) || isUsersSheet(file, text)) return true;
  if (!text.starts_with('{') && !text.starts_with("//") && !text.starts_with("/*")) return false;
  try {
    const Value json = readJson(file);
    return json.find("doc") != nullptr || json.find("$schema") != nullptr;
  } catch (const Error&) {
    return true;  // It may have been cut off before its first key.
  }
}

bool isNamedAsJson(const fs::path& file) {
  const std::string ending = folded(pathText(file.extension()));
  return ending == ".json" || ending == ".jsonc";
}

bool isSameFile(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

}  // namespace

void checkOutput(std::string_view option, const fs::path& file, const Paths& inputs) {
  if (file.empty() || !checkWritable(file)) return;
  const bool isInput = std::ranges::any_of(inputs, [&](const fs::path& input) { return isSameFile(input, file); });
  if (!isInput && !isSource(file)) return;
  throw Error(formatted("{} would write over {}, which is {}: name another file, or remove it", option,
                        plain(pathText(file)), isInput ? "one of the files to read" : "a scenario or a library"));
}

void checkOutputs(const Request& request) {
  // As `--junit *.json` would.
  if (isNamedAsJson(request.junit))
    throw Error(formatted("--junit would write XML over {}: name an .xml file", plain(pathText(request.junit))));
  if (!request.junit.empty() && request.junit == request.save)
    throw Error(
        formatted("--junit and --save both name {}: give each a file of its own", plain(pathText(request.save))));
  Paths inputs = request.paths;
  checkOutput("--save", request.save, inputs);
  inputs.emplace_back(request.load);
  if (!request.html.empty() && request.html == request.output)
    throw Error(formatted("--html and -o both name {}: give each a file of its own", plain(pathText(request.html))));
  checkOutput("-o", request.output, inputs);
  checkOutput("--html", request.html, inputs);
  checkOutput("--junit", request.junit, inputs);
}

void deliver(const Request& request, Console& console, std::string_view text) {
  if (request.output.empty()) {
    console.out << text;
    return;
  }
  try {
    writeFile(request.output, text);
  } catch (const Error& error) {
    console.out << text;
    throw Error(formatted("{}. The result is on standard output instead", error.what()));
  }
}

}  // namespace rondel::detail
