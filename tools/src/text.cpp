#include "text.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <rondel/core/world.hpp>
#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/files.hpp>

#include "format.hpp"

namespace rondel::detail {

std::string rounded(const Value& value) {
  return value.kind() == Value::Kind::number && !value.isWhole() ? formatted("{:.12g}", value.as<double>())
                                                                 : value.str();
}

std::string rounded(const Value& value, const NameOf& name) {
  std::vector<std::string> items;
  if (value.kind() == Value::Kind::list) {
    for (const Value& item : value.items()) items.push_back(rounded(item, name));
    return formatted("[{}]", joined(items, ", "));
  }
  if (value.kind() == Value::Kind::map) {
    for (const auto& [key, item] : value.entries()) items.push_back(quote(key) + ": " + rounded(item, name));
    return formatted("{{{}}}", joined(items, ", "));
  }
  const std::string own = value.kind() == Value::Kind::entity ? name(value.as<Handle>()) : "";
  return own.empty() ? rounded(value) : plain(own);
}

std::string spoken(std::span<const Value> parts, const NameOf& name) {
  std::string text;
  for (std::size_t index = 0; index < parts.size(); ++index)
    text += index % 2 == 0 ? plain(parts[index].as<std::string_view>()) : rounded(parts[index], name);
  return text;
}

std::string labelOf(Entity entity) {
  if (!entity.alive()) return {};
  if (entity == entity.world().worldEntity()) return "world";
  return formatted("{}#{}", entity.prefabName().empty() ? "entity" : entity.prefabName(), entity.handle().slot);
}

std::string hearingOf(const HandlerOptions& options) {
  std::vector<std::string> words;
  if (options.of != Scope::self)
    words.push_back(formatted("of {}", scopeWords.at(static_cast<std::size_t>(options.of))));
  if (!options.as.empty()) words.push_back("as " + options.as.str());
  return joined(words, ", ");
}

std::string brief(double number) {
  return std::abs(number) < 1 || std::abs(number) > 1e15 ? formatted("{:.3g}", number)
                                                         : rounded(std::round(number * 100) / 100);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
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
  for (const char letter : plainLines(validUtf8(text))) {
    const bool active = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    escaped += active ? formatted("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

std::string escapeCsv(std::string_view text) {
  std::string field = plain(text);
  const std::size_t first = field.find_first_not_of(' ');
  if (first != std::string::npos && std::string_view("=+-@").find(field[first]) != std::string_view::npos)
    field.insert(field.begin(), '\'');
  return quoteCsv(field);
}

std::string quoteCsv(std::string_view field) {
  const bool hasOuterSpace = field.starts_with(' ') || field.ends_with(' ');
  if (field.find_first_of(",;\"\t\n\r") == std::string::npos && !hasOuterSpace) return std::string(field);
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string markedAsUtf8(std::string_view csv) {
  constexpr std::string_view mark = "\ufeff";
  const bool isAscii = std::ranges::all_of(csv, [](char byte) { return static_cast<unsigned char>(byte) < 0x80; });
  return std::string(isAscii || csv.starts_with(mark) ? "" : mark).append(csv);
}

std::string table(const Rows& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      widths[column] = std::max(widths[column], widthOf(row[column]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      text.append(row[column]).append(widths[column] + 2 - std::min(widths[column], widthOf(row[column])), ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace rondel::detail
