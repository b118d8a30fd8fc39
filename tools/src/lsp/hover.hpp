#pragma once

#include <rondel/prefabs/detail/workspace.hpp>

#include "lsp/documents.hpp"

namespace rondel::detail::lsp {

/// What is said of a name. All of it is plain text.
struct Card {
  /// "Life.max: a number, at least 0"
  std::string heading{};
  std::string doc{};
  /// Each has lines that are to stay lined up.
  std::vector<std::string> blocks{};

  [[nodiscard]] std::string text(bool asMarkdown) const;
};

/// Its heading and its doc alone, as for a list of completions.
Card briefCardOf(const NamedThing& thing, const Library& library);
/// With a prefab's values and where they were set, and a handler's place in its chain.
Card fullCardOf(const Subject& subject, const Documents& documents);

}  // namespace rondel::detail::lsp
