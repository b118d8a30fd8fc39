#pragma once

#include "rules/syntax/tree_parser.hpp"

namespace rondel::detail::lang {

/// Reads what is inside the declarations of components and events. It reports each member's mistake, and goes on.
class ComponentParser : protected TreeParser {
 protected:
  using TreeParser::TreeParser;

  /// Both read all that follows the name, and add it to `made`.
  void component(JsonTree& made);
  void values(JsonTree& made);
  /// Such as `number`, `Stance` or `[Stance]`.
  JsonTree type();

 private:
  /// Calls `member()` for each within braces.
  void members(const std::function<void()>& member);
  /// Whether the next token is that word of the language, and no field's name.
  [[nodiscard]] bool atMemberWord(std::string_view word) const;
  void field(JsonTree& fields, std::map<std::string, Place>& names);
  JsonTree rule();
  void ruleOptions(JsonTree& made);
  JsonTree otherwise();
  JsonTree modifier();
};

}  // namespace rondel::detail::lang
