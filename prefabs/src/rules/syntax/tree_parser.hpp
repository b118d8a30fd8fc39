#pragma once

#include <functional>
#include <map>

#include "rules/syntax/expression_parser.hpp"
#include "text/json_tree.hpp"

namespace rondel::detail::lang {

/// Reads the parts of a `.rules` file as trees of JSON, each with its place.
class TreeParser : protected ExpressionParser {
 protected:
  TreeParser(const Source& source, Report& report)
      : ExpressionParser(tokenize(source.text(), WrittenIn::rulesFile)), source_(&source), report_(&report) {}

  [[nodiscard]] Place placeAt(std::size_t offset) const { return {source_, static_cast<std::uint32_t>(offset)}; }
  [[nodiscard]] JsonTree treeAt(const Token& token, const Value& value) const { return {value, placeAt(token.offset)}; }
  /// Adds a member whose key is that token, unless there is one already, which it reports.
  void addOnce(JsonTree& object, const Token& key, JsonTree member, std::map<std::string, Place>& keys) const;

  /// A name, or text in quotes.
  Token takeWord(std::string_view wanted);
  JsonTree word(std::string_view wanted);
  /// A number, a flag, text or null, or a list or a map of literals.
  JsonTree literal(int depth = 0);
  /// Whether a number is next, perhaps with a minus sign.
  [[nodiscard]] bool atNumber() const;
  /// Calls `item()` for each up to the closing sign. Commas or line breaks stand between them.
  void items(std::string_view closing, const std::function<void()>& item);

  /// The text between two offsets, for the checker to read.
  [[nodiscard]] JsonTree code(std::size_t begin, std::size_t end) const;
  [[nodiscard]] JsonTree code(const Expression& expression) const {
    return code(expression.outerBegin, expression.outerEnd);
  }
  /// The text inside the braces that come next, which must be closed.
  JsonTree block();

  /// Adds the `///` lines before the token with that index, if there are any.
  void addDoc(JsonTree& object, std::size_t index, std::string_view key = "doc") const;

  /// Tells an editor of a declaration that runs from the token with index `first` to the last one taken. See
  /// `NameLog::Extent` for `options`.
  void noteExtent(const Token& name, std::size_t first, std::size_t options = 0) const;

  const Source* source_;
  Report* report_;
};

}  // namespace rondel::detail::lang
