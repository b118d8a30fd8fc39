#pragma once

// What a column such as Life.max means, and the JSON that its cells stand for.

#include "sheets/cells.hpp"
#include "text/json_tree.hpp"
#include "values/edits.hpp"

namespace rondel::detail {

struct SheetColumn {
  /// The keys that lead to its value in a prefab: "components", "Life", "max".
  std::vector<std::string> path{};
  /// Null for a bare component.
  const FieldType* type = nullptr;
  /// Whether "null" in a cell removes a key, or empties an optional.
  bool takesNull = false;

  /// The texts in a cell that must be numbers.
  [[nodiscard]] std::vector<std::string_view> numbersIn(std::string_view cell) const;
  /// Reports what is wrong, and then returns nothing.
  [[nodiscard]] std::optional<JsonTree> read(std::string_view cell, Place place, const Numerals& numerals,
                                             Report& report) const;
};

/// From a component and what follows it, in any letter case. Reports what is wrong, and then returns nothing.
std::optional<SheetColumn> readColumn(std::string_view title, Place place, const ComponentNames& components,
                                      const Reader& reader);

/// Puts the cells of one prefab together.
class PrefabRow {
 public:
  explicit PrefabRow(Place place) : tree(Value::Map(), place) {}

  /// The columns must come in the order of their paths, and outlive this.
  void add(const SheetColumn& column, JsonTree value, Report& report);

  JsonTree tree;

 private:
  /// The last that gave a whole value, to which no other can add.
  const SheetColumn* whole_ = nullptr;
};

}  // namespace rondel::detail
