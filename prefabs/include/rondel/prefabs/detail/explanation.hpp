#pragma once

#include <map>
#include <rondel/prefabs/library.hpp>

namespace rondel::detail {

/// How a prefab came to be, for `rondel show`.
struct Explanation {
  /// One edit that had a part in a value: "100", "$add 50".
  struct Origin {
    std::string edit{};
    std::string prefab{};
    Location where{};
  };
  struct Setting {
    /// A field, a map's key ("factors.ice"), or a moved handler ("$priority.damaged").
    std::string name{};
    Value value{};
    /// In the order applied. None for a default.
    std::vector<Origin> origins{};
  };
  struct Component {
    TypePtr type{};
    Origin attached{};
    std::vector<Setting> settings{};
  };
  struct Link {
    const HandlerInfo* handler = nullptr;
    Symbol component{};
    int priority = 0;
    /// For one that a child holds, that child's role, or else its prefab's name.
    Symbol child{};
  };

  std::string name{};
  std::string doc{};
  bool abstract = false;
  Location where{};
  /// In the order in which their edits apply.
  std::vector<std::string> ancestors{};
  std::vector<Component> components{};
  std::vector<Prefab::Child> children{};
  /// By keyword, each in running order.
  std::map<Symbol, std::vector<Link>> chains{};
};

/// Also of an abstract one. Throws `Error` if there is none.
Explanation explain(const Library& library, std::string_view name);

/// Empty if there is no such prefab.
std::string_view docOfPrefab(const Library& library, std::string_view name);

/// What the "world" sections give the world entity, if there are any.
const std::optional<Prefab>& worldOf(const Library& library);

/// What came of `LoadOptions::set`.
struct GivenSettings {
  struct One {
    /// The type of what it sets. Null for a whole component, and for a constant that is no number.
    const FieldType* type = nullptr;
    bool isOfPrefab = false;
  };

  /// The keys and values with which a file would do the same: "prefabs", "tables" and "world", where there is any.
  Value::Map patches{};
  std::vector<One> each{};
};
const GivenSettings& settingsOf(const Library& library);

/// The value of an expression that names no entity, as a step of the library's scenario would have it in an empty
/// world. Messages give `origin` as its file. Throws `LoadError` or `RuleError`.
Value evaluate(const Library& library, std::string_view expression, const std::string& origin);

/// The resolved prefabs as a spreadsheet's cells, with the header first. They load back the same.
std::vector<std::vector<std::string>> sheetOf(const Library& library);

/// A function, a table or some named choices, for people.
struct WordSummary {
  RuleWord::Kind kind{};
  /// "foes(u: entity)", and "a list of entities".
  std::string usage{};
  std::string gives{};
  std::string doc{};
};

/// Those of a registry, which does not hold the language's own.
std::vector<WordSummary> summarizeWords(const Registry& registry);
/// One of those, or of the language's own functions, whose doc says what they give. Empty if there is none.
std::optional<WordSummary> summarizeWord(const Registry& registry, RuleWord::Kind kind, std::string_view name);

}  // namespace rondel::detail
