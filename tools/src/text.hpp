#pragma once

#include <functional>
#include <rondel/core/entity.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "letters.hpp"

namespace rondel::detail {

/// A value for reading, not for reading back: 0.1 + 0.2 is 0.3.
std::string rounded(const Value& value);
/// Rounds numbers, also inside lists and maps, with each entity as `name` calls it, unless that gives nothing.
using NameOf = std::function<std::string(Handle)>;
std::string rounded(const Value& value, const NameOf& name);
/// An explanation, which is words and values in turn.
std::string spoken(std::span<const Value> parts, const NameOf& name);
/// "orc#64", "world", or nothing if it is not alive.
std::string labelOf(Entity entity);
/// Whose events a handler hears, as a file says it: "of parent, as source". Empty if it hears its holder.
std::string hearingOf(const HandlerOptions& options);
/// A figure at a glance: 3.33, 0.0417, 1250.
std::string brief(double number);
/// "1 scenario", "2 scenarios".
std::string counted(std::uint64_t count, std::string_view noun);
/// Each line of `text`, moved right.
std::string indented(std::string_view text, std::size_t spaces);
/// Text that XML and HTML take as text, in an element or an attribute.
std::string escapeMarkup(std::string_view text);
/// A field that a spreadsheet takes as text. One that would be a formula gets an apostrophe in front.
std::string escapeCsv(std::string_view text);
/// `escapeCsv`, with no apostrophe, and with controls as they are.
std::string quoteCsv(std::string_view field);
/// With a byte order mark in front, unless it has one or is all ASCII. Excel reads a CSV without one in a code page.
std::string markedAsUtf8(std::string_view csv);

using Rows = std::vector<std::vector<std::string>>;
/// Rows with their columns lined up.
std::string table(const Rows& rows);

}  // namespace rondel::detail
