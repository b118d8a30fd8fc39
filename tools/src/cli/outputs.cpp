#include "cli/outputs.hpp"

#include <algorithm>
#include <rondel/prefabs/detail/text.hpp>
#include <sstream>

#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

namespace fs = std::filesystem;

/// What a file holds, as far as that decides which output may take its place.
enum class Contents : std::uint8_t { other, source, save, shard };

/// How a save starts, in lower case and with no white space. In the second, a tool has sorted its keys.
constexpr std::array saveStarts{R"({"format":"rondelsave")", R"({"blocks":)"};
/// How the program's other results start, in that form.
constexpr std::array resultStarts{R"({"$schema":"http://json-schema.org/)",
                                  R"({"cells":)",
                                  R"({"runs":)",
                                  R"({"solve":)",
                                  R"({"file":)",
                                  "<!doctype",
                                  "<?xml",
                                  "#componentsandkeywords",
                                  "attacks(andseconds)tokill",
                                  "attackerdefenderattacks(seconds)"};
constexpr std::array<std::string_view, 3> resultHeaders{"attacker,defender,attacks,seconds,runs,kills,attackerdeaths",
                                                        "measure,mean,low,high,p5,p25,p50,p75,p95",
                                                        "measure,mean,value,probability"};

bool startsWithAny(std::string_view text, std::span<const char* const> starts) {
  return std::ranges::any_of(starts, [&](const char* start) { return text.starts_with(start); });
}

bool isNamedAs(const fs::path& file, std::initializer_list<std::string_view> endings) {
  const std::string name = folded(pathText(file.filename()));
  return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
}

bool namesSourceKey(std::string_view text) {
  for (const std::string_view key : {"steps", "prefabs", "components", "events", "include", "tables", "functions",
                                     "world", "stats", "retired", "choices", "position"}) {
    for (const char* after : {"\":", "\"{", "\"[", "':", "”:", ":{", ":["}) {
      if (text.find(std::string(key) + after) != std::string_view::npos) return true;
    }
  }
  return false;
}

/// Whether it is the header of a sweep's CSV: one or two swept paths, and then "kill mean,kill low,kill high" for each
/// measure.
bool isSweepHeader(const std::string& text) {
  if (!text.ends_with("high") && !text.ends_with("high\"")) return false;
  std::array<std::string, 5> titles;
  std::istringstream header(text);
  for (std::string& title : titles) std::getline(header, title, ',');
  const auto startsMeasure = [&](std::size_t at) {
    if (!titles.at(at).ends_with("mean")) return false;
    const std::string name = titles.at(at).substr(0, titles.at(at).rfind("mean"));
    return titles.at(at + 1) == name + "low" && titles.at(at + 2).starts_with(name + "high");
  };
  return std::ranges::count(titles[0], '.') >= 2 && (startsMeasure(1) || startsMeasure(2));
}

std::optional<Value> parsed(const fs::path& file) {
  try {
    return readJson(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool isOneOfSeveralShards(const Value& json) {
  const Value* shard = json.find("fingerprint") != nullptr ? json.find("shard") : nullptr;
  const Value* all = shard != nullptr && shard->kind() == Value::Kind::map ? shard->find("of") : nullptr;
  return all != nullptr && *all != 1;
}

Contents contentsOf(const fs::path& file) {
  std::string text = foldedContents(file);
  // A result to which someone has added a column is their spreadsheet.
  const std::string header = text.substr(0, text.find('\n'));
  if (std::ranges::count(resultHeaders, header) != 0 || isSweepHeader(header)) return Contents::other;
  std::erase(text, '\n');
  if (text.empty()) return Contents::other;
  if (startsWithAny(text, saveStarts)) return Contents::save;
  const bool isJson = text.starts_with('{') || text.starts_with("//") || text.starts_with("/*");
  const std::optional<Value> json = isJson ? parsed(file) : std::nullopt;
  if (json && isOneOfSeveralShards(*json)) return Contents::shard;
  if (startsWithAny(text, resultStarts)) return Contents::other;
  if (namesSourceKey(text) || isSheet(file) || isNamedAs(file, {".xlsx", ".xlsm", ".xls", ".ods", ".rules"}))
    return Contents::source;
  // JSON that does not parse may have been cut off before its first key.
  if (isJson && (!json || json->find("doc") != nullptr || json->find("$schema") != nullptr)) return Contents::source;
  return isNamedAs(file, {".save.json"}) ? Contents::save : Contents::other;
}

bool isSameFile(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

/// A file that a request will write.
struct Output {
  const char* option;
  fs::path file;
  Contents contents = Contents::other;
};

void checkOutput(const Output& output, const Paths& inputs) {
  if (!checkWritable(output.file)) return;
  const auto refuse = [&](const char* what) {
    throw Error(formatted("{} would write over {}, which is {}: name another file, or remove it", output.option,
                          plain(pathText(output.file)), what));
  };
  if (std::ranges::any_of(inputs, [&](const fs::path& input) { return isSameFile(input, output.file); }))
    refuse("one of the files to read");
  const Contents old = contentsOf(output.file);
  if (old == output.contents) return;
  if (old == Contents::source) refuse("a scenario, a library or a spreadsheet");
  if (old == Contents::save) refuse("a save");
  if (old == Contents::shard) refuse("a shard of a duel or a study");
}

void checkApart(const Output& first, const Output& second) {
  if (fs::absolute(first.file).lexically_normal() == fs::absolute(second.file).lexically_normal() ||
      (isSameFile(first.file, second.file) && checkWritable(first.file))) {
    throw Error(formatted("{} and {} both name {}: give each a file of its own", first.option, second.option,
                          plain(pathText(second.file))));
  }
}

}  // namespace

void checkOutputs(const Request& request, const Paths& inputs) {
  // As `--junit *.json` would.
  if (isNamedAs(request.junit, {".json", ".jsonc"}))
    throw Error(formatted("--junit would write XML over {}: name an .xml file", plain(pathText(request.junit))));
  const bool writesShard = request.shards > 1 && request.json && !request.oneRun;
  std::vector<Output> outputs{{"--junit", request.junit},
                              {"--save", request.save, Contents::save},
                              {"--html", request.html},
                              {"-o", request.output, writesShard ? Contents::shard : Contents::other}};
  std::erase_if(outputs, [](const Output& output) { return output.file.empty(); });
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    for (auto earlier = outputs.begin(); earlier != output; ++earlier) checkApart(*earlier, *output);
    checkOutput(*output, inputs);
  }
}

void deliver(const Request& request, Console& console, std::string_view text) {
  if (request.output.empty()) {
    console.out << text;
    return;
  }
  try {
    writeFile(request.output, request.csv ? markedAsUtf8(text) : text);
  } catch (const Error& error) {
    console.out << text;
    throw Error(formatted("{}. The result is on standard output instead", error.what()));
  }
}

}  // namespace rondel::detail
