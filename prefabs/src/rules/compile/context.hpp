#pragma once

#include <array>
#include <functional>
#include <map>

#include "rules/compile/lints.hpp"
#include "text/reader.hpp"

namespace rondel::detail::lang {

/// A function's demand that a prefab have a component, which can be checked only once the prefabs are made.
struct PrefabNeed {
  Symbol prefab;
  Symbol component;
  Symbol function;
  Place place;
};

struct Table;
using Parameters = std::map<std::string, std::shared_ptr<const Table>, std::less<>>;

/// All that the code of one load may name.
struct Context {
  Reader reader;
  const Registry* registry = nullptr;
  /// The prefabs of this load, and for each whether it is abstract.
  const Names* prefabs = nullptr;
  std::function<bool(std::size_t)> isAbstract{};
  /// If not, an unknown name may be in a file that was refused.
  bool complete = true;
  /// Null unless it is `rondel check` that loads.
  Lints* lints = nullptr;
  std::vector<PrefabNeed>* needs = nullptr;
  /// A scenario's, which only its steps and measures see.
  const Parameters* parameters = nullptr;
};

/// The words of the language itself, which cannot name a field or a `let`.
inline constexpr std::array<std::string_view, 9> reservedWords{"true", "false", "null", "self", "world",
                                                               "time", "event", "let",  "in"};

}  // namespace rondel::detail::lang
