#pragma once

// What the tools need of the file formats, and users do not.

#include <filesystem>
#include <string>
#include <string_view>

namespace rondel::detail {

/// All text is UTF-8, and on Windows a `path` takes it for a code page. So these are the only ways between the two.
inline std::filesystem::path pathFromText(std::string_view text) { return std::u8string(text.begin(), text.end()); }
inline std::string pathText(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}
/// A path as UTF-8 with / between its parts, on every system.
inline std::string portablePathText(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

/// Whether a file has `steps`. Throws `LoadError` if it has none, and is no library either.
bool isScenario(const std::filesystem::path& file);

/// Whether a folder would give a file of that name.
bool isGivenByFolder(const std::filesystem::path& file);
/// Whether its name ends in .csv or .tsv.
bool isSheet(const std::filesystem::path& file);
/// Whether its name ends in .rules, or it is a library that is built in.
bool isRulesFile(const std::filesystem::path& file);

/// Throws the `Error` that `writeFile` would, as far as that can be known beforehand. Returns whether it would replace
/// a file.
bool checkWritable(const std::filesystem::path& file);

/// The start of a file in any encoding, case-folded and with no spaces, for telling what it is where it may not parse.
std::string foldedContents(const std::filesystem::path& file);

/// Without outer spaces, and the same for all letter cases and all ways to compose an accent, whatever the locale.
std::string folded(std::string_view text);
/// How many cells text takes on a terminal.
std::size_t widthOf(std::string_view text);

/// What a file of rules or steps may weigh. Saves may be larger.
inline constexpr std::size_t largestFile = std::size_t{64} << 20U;

}  // namespace rondel::detail
