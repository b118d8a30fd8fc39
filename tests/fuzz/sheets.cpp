#include <rondel/prefabs.hpp>
#include <rondel/prefabs/detail/explanation.hpp>
#include <stdexcept>

#include "fuzz/target.hpp"

namespace {

std::optional<rondel::Library> tryLoad(rondel::Registry registry, std::string_view text, const char* file) {
  const rondel::MemoryFiles files{{"a.csv", std::string(text)}, {"table.json", R"({"tables": {"t": "a.csv"}})"}};
  try {
    return loadLibrary(registry, {file}, {.checkOrder = true, .files = &files});
  } catch (const rondel::LoadError&) {
    return std::nullopt;
  }
}

std::string exported(const rondel::Library& library) {
  std::string csv;
  for (const auto& row : rondel::detail::sheetOf(library)) {
    for (const std::string& cell : row) {
      csv += '"';
      for (const char letter : cell) csv.append(letter == '"' ? 2 : 1, letter);
      csv += &cell == &row.back() ? "\"\n" : "\",";
    }
  }
  return csv;
}

}  // namespace

// As a table, and as prefabs, whose export must then load back the same.
void tryInput(const rondel::Registry& registry, std::string_view text) {
  tryLoad(registry, text, "table.json");
  const std::optional<rondel::Library> library = tryLoad(registry, text, "a.csv");
  if (!library) return;
  const std::string csv = exported(*library);
  const std::optional<rondel::Library> again = tryLoad(registry, csv, "a.csv");
  if (!again || exported(*again) != csv) throw std::logic_error("this export does not load back the same:\n" + csv);
}
