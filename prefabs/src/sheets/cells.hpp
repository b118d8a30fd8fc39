#pragma once

// Numbers, flags and text, as spreadsheets write them in any locale.

#include <rondel/core/value.hpp>

#include "text/report.hpp"

namespace rondel::detail {

/// A cell's text without outer spaces; or else all that follows an apostrophe, where `guardedText` would put one.
std::string_view cellText(std::string_view cell);
/// A cell that `cellText` reads as this text, and that no spreadsheet takes for a formula.
std::string guardedText(std::string_view text);

/// Whether a cell is what a spreadsheet saves for a formula that has failed: "#REF!", "#N/A", "#BEZUG!", "Err:502".
bool isFormulaError(std::string_view cell);

/// The items of a list, which have `|` between them.
std::vector<std::string_view> cellItems(std::string_view text);

/// "yes", "TRUE", "FALSCH" and the like.
std::optional<bool> flagWord(std::string_view text);

/// Reads the numbers of one sheet. Where one could be meant in two ways, as "1,250" could, the others decide.
class Numerals {
 public:
  explicit Numerals(char delimiter) : delimiter_(delimiter) {}

  static bool isNumber(std::string_view text);
  /// Give it every number before reading any.
  void learn(std::string_view text);
  /// Reports what is no number, or is ambiguous, and then returns nothing. `more` is said of what is no number.
  std::optional<Value> read(std::string_view text, Place place, Report& report, std::string_view more = {}) const;

 private:
  char delimiter_;
  /// The first number that makes sense only with a decimal point, and the first only with a decimal comma.
  std::string withPoint_;
  std::string withComma_;
};

}  // namespace rondel::detail
