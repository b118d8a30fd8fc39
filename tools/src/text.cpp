#include "text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/files.hpp>

namespace rondel::detail {

std::string plain(std::string_view text) {
  std::string shown;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    shown += byte < 0x20 || byte == 0x7f ? fmt::format("\\u{:04x}", byte) : std::string(1, letter);
  }
  return shown;
}

std::string rounded(const Value& value) {
  return value.kind() == Value::Kind::number && !value.isWhole() ? fmt::format("{:.12g}", value.as<double>())
                                                                 : value.str();
}

std::string brief(double number) {
  return std::abs(number) < 1 || std::abs(number) > 1e15 ? fmt::format("{:.3g}", number)
                                                         : rounded(std::round(number * 100) / 100);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string indented(std::string_view text, std::size_t spaces) {
  std::string result;
  for (const char letter : text) {
    if (letter != '\n' && (result.empty() || result.back() == '\n')) result.append(spaces, ' ');
    result += letter;
  }
  return result;
}

std::string escapeMarkup(std::string_view text) {
  std::string escaped;
  for (const char letter : validUtf8(text)) {
    if (std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      escaped += letter == '\n' ? "\n" : plain({&letter, 1});
    }
  }
  return escaped;
}

std::string escapeMarkdown(std::string_view text) {
  std::string escaped;
  const bool pairsUp = std::ranges::count(text, '`') % 2 == 0 && text.find("``") == std::string_view::npos;
  bool inCode = false;
  for (const char letter : plain(text)) {
    inCode = inCode != (letter == '`' && pairsUp);
    const bool active =
        std::string_view("\\<>[]*_#&~").find(letter) != std::string_view::npos || (letter == '`' && !pairsUp);
    if (letter == '|' || (active && !inCode)) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string escapeCsv(std::string_view text) {
  std::string field = plain(validUtf8(text));
  const std::size_t first = field.find_first_not_of(' ');
  if (first != std::string::npos && std::string_view("=+-@").find(field[first]) != std::string_view::npos)
    field.insert(field.begin(), '\'');
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string table(const Rows& rows) {
  // What {fmt} pads a cell with shows how wide it is on a terminal.
  const auto widthOf = [](const std::string& cell) {
    return 2 * cell.size() - (fmt::formatted_size("{:{}}", cell, 2 * cell.size()) - cell.size());
  };
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      widths[column] = std::max(widths[column], widthOf(row[column]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      text += fmt::format("{:{}}", row[column], widths[column] + 2);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace rondel::detail
