#include "sheets/cells.hpp"

#include <algorithm>
#include <array>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"
#include "text/reader.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

using namespace std::string_view_literals;

bool needsGuard(std::string_view text) {
  return text.empty() || text == "null" || text != trimmed(text) || "=+-@'"sv.find(text.front()) != std::string::npos ||
         isFormulaError(text);
}

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

std::string_view takeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// The digits before the decimal mark, which may stand in groups: "1,250,000", "12,50,000" or "1 250".
std::optional<std::string> takeWholePart(std::string_view& text, char mark) {
  std::string digits(takeDigits(text));
  const std::array separators{mark == '.' ? ","sv : "."sv, " "sv, "\u00a0"sv, "\u202f"sv, "'"sv, "\u2019"sv};
  const auto separator = std::ranges::find_if(separators, [&](auto one) { return text.starts_with(one); });
  if (separator == separators.end()) return digits;
  if (digits.empty() || digits.size() > 3 || digits.front() == '0') return std::nullopt;
  while (take(text, *separator)) {
    const std::string_view group = takeDigits(text);
    if (group.size() != 3 && (group.size() != 2 || !text.starts_with(*separator))) return std::nullopt;
    digits += group;
  }
  return text.find_first_of("eE") == std::string::npos ? std::optional(digits) : std::nullopt;
}

/// What it is if `mark` is the decimal mark.
std::optional<Value> numberWith(char mark, std::string_view text) {
  const bool isPercent = text.ends_with('%');
  if (isPercent) text = trimmed(text.substr(0, text.size() - 1));
  if (text.ends_with("\u202f")) text.remove_suffix("\u202f"sv.size());
  const bool isNegative = !take(text, "+") && (take(text, "-") || take(text, "\u2212"));
  const std::optional<std::string> whole = takeWholePart(text, mark);
  const std::string_view fraction = take(text, {&mark, 1}) ? takeDigits(text) : "";
  if (!whole || (whole->empty() && fraction.empty())) return std::nullopt;

  std::optional<std::int16_t> exponent = 0;
  if (take(text, "e") || take(text, "E")) {
    take(text, "+");
    exponent = parseExactly<std::int16_t>(std::exchange(text, {}));
  }
  if (!exponent || !text.empty()) return std::nullopt;
  // By the exponent, since dividing by 100 would round a second time.
  const int power = *exponent - (isPercent ? 2 : 0);
  std::string number = (isNegative ? "-0" : "0") + *whole;
  if (!fraction.empty() || power != 0) number += formatted(".{}0e{}", fraction, power);
  return parseNumber(number);
}

bool hasMark(std::string_view text) { return text.find_first_of(".,") != std::string::npos; }

std::string adviceForNoNumber(std::string_view text) {
  if (text.starts_with('=')) return ": save the sheet's values, not its formulas";
  for (const char separator : "/;,"sv) {
    std::string list(text);
    std::ranges::replace(list, separator, '|');
    const std::vector<std::string_view> items = cellItems(list);
    if (items.size() > 1 && items.size() < 20 && std::ranges::all_of(items, Numerals::isNumber))
      return ": for a list, write " + joined(items, "|");
  }
  return {};
}

}  // namespace

bool isFormulaError(std::string_view cell) {
  cell = trimmed(cell);
  // LibreOffice's own.
  if (take(cell, "Err:") || take(cell, "Err :") || take(cell, "Fehler:"))
    return takeDigits(cell).size() == 3 && cell.empty();
  if (!take(cell, "#")) return false;
  // Spreadsheets save them in their user's language. Nearly all are a word in capitals, with ! or ? after it.
  constexpr std::array unmarked{"N/A"sv,         "NV"sv,  "N/D"sv,      "N/B"sv, "I/T"sv,
                                "Н/Д"sv,         "Δ/Υ"sv, "HIÁNYZIK"sv, "YOK"sv, "NENÍ_K_DISPOZICI"sv,
                                "GETTING_DATA"sv};
  if (std::ranges::count(unmarked, cell) != 0) return true;
  return cell.size() > 3 && (cell.ends_with('!') || cell.ends_with('?')) && folded(cell) != cell &&
         std::ranges::none_of(cell, [](char byte) { return byte == ' ' || (byte >= 'a' && byte <= 'z'); });
}

std::string_view cellText(std::string_view cell) {
  return cell.starts_with('\'') && needsGuard(cell.substr(1)) ? cell.substr(1) : trimmed(cell);
}

std::string guardedText(std::string_view text) { return (needsGuard(text) ? "'" : "") + std::string(text); }

std::vector<std::string_view> cellItems(std::string_view text) {
  std::vector<std::string_view> items;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('|', start), text.size());
    if (const std::string_view item = trimmed(text.substr(start, end - start)); !item.empty()) items.push_back(item);
    start = end + 1;
  }
  return items;
}

std::optional<bool> flagWord(std::string_view text) {
  // Spreadsheets save TRUE and FALSE in their user's language.
  static constexpr std::array<std::array<std::string_view, 2>, 16> pairs{{
      {"yes", "no"},
      {"true", "false"},
      {"ja", "nein"},
      {"oui", "non"},
      {"wahr", "falsch"},
      {"vrai", "faux"},
      {"verdadero", "falso"},
      {"verdadeiro", "falso"},
      {"vero", "falso"},
      {"waar", "onwaar"},
      {"sant", "falskt"},
      {"sand", "falsk"},
      {"tosi", "epätosi"},
      {"prawda", "fałsz"},
      {"pravda", "nepravda"},
      {"истина", "ложь"},
  }};
  const std::string word = folded(text);
  for (const auto& [yes, no] : pairs) {
    if (word == yes || word == no) return word == yes;
  }
  return std::nullopt;
}

bool Numerals::isNumber(std::string_view text) { return numberWith('.', text) || numberWith(',', text); }

void Numerals::learn(std::string_view text) {
  if (!hasMark(text)) return;
  const bool fitsPoint = numberWith('.', text).has_value();
  std::string& example = fitsPoint ? withPoint_ : withComma_;
  if (example.empty() && fitsPoint != numberWith(',', text).has_value()) example = text;
}

std::optional<Value> Numerals::read(std::string_view text, Place place, Report& report, std::string_view more) const {
  std::optional<Value> point = numberWith('.', text);
  std::optional<Value> comma = hasMark(text) ? numberWith(',', text) : std::nullopt;
  if (!point && !comma) {
    report.error(place, formatted("{} is no number{}{}", quote(text), adviceForNoNumber(text), more));
  }
  if (!point || !comma || *point == *comma) return point ? point : comma;

  // With no word to the contrary, a point is a decimal point; but not where decimal commas are usual, nor before a 0
  // that a spreadsheet would have left out.
  const bool hasPoint = text.find('.') != std::string::npos;
  const bool isUsual = delimiter_ == ',' || (delimiter_ == '\t' && !text.ends_with('0'));
  if (hasPoint && withComma_.empty() && (isUsual || !withPoint_.empty())) return point;
  if (withPoint_.empty() == withComma_.empty()) {
    report.error(place, formatted("{} is ambiguous: it is {} with a decimal point, and {} with a decimal comma. Leave "
                                  "out the separator between thousands, or add a 0 to the decimals",
                                  quote(text), point->str(), comma->str()));
    return std::nullopt;
  }
  const bool isPoint = withComma_.empty();
  report.note(place, formatted("{} would be ambiguous, and is read as {} since this sheet has decimal {}, as in {}",
                               quote(text), (isPoint ? point : comma)->str(), isPoint ? "points" : "commas",
                               quote(isPoint ? withPoint_ : withComma_)));
  return isPoint ? point : comma;
}

}  // namespace rondel::detail
