#pragma once

#include <rondel/core/value.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "letters.hpp"

namespace rondel::detail {

/// A value for reading, not for reading back: 0.1 + 0.2 is 0.3.
std::string rounded(const Value& value);
/// A figure at a glance: 3.33, 0.0417, 1250.
std::string brief(double number);
/// "1 scenario", "2 scenarios".
std::string counted(std::size_t count, std::string_view noun);
/// Each line of `text`, moved right.
std::string indented(std::string_view text, std::size_t spaces);
/// Text that XML and HTML take as text, in an element or an attribute.
std::string escapeMarkup(std::string_view text);
/// A field that a spreadsheet takes as text. One that would be a formula gets an apostrophe in front.
std::string escapeCsv(std::string_view text);

using Rows = std::vector<std::vector<std::string>>;
/// Rows with their columns lined up.
std::string table(const Rows& rows);

}  // namespace rondel::detail
