#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "library/draft.hpp"

namespace rondel::detail {

/// A prefab as the files give it.
struct Definition {
  struct Parent {
    std::size_t index = 0;
    Place place;
  };
  /// One entry of a "children". An heir's, or a patch's, may edit an earlier one that has its role.
  struct Child {
    Place place{};
    Symbol role{};
    std::optional<std::uint32_t> count{};
    std::optional<Symbol> kind{};
    /// Whether it is just a prefab's name.
    bool isName = false;
    bool incomplete = false;
    bool isPatch = false;
    std::vector<Parent> parents{};
    Edits edits{};
    std::vector<Child> children{};
  };

  Symbol name{};
  Place place{};
  std::string doc{};
  bool abstract = false;
  /// Something about it is wrong, and has been reported.
  bool incomplete = false;
  std::vector<Parent> parents{};
  /// Its own, then each patch's.
  std::vector<Edits> edits{};
  std::vector<Child> children{};
  /// The names that it has had.
  std::vector<std::pair<Symbol, Place>> was{};
};

/// The prefabs of a load, with their patches joined and their parents found.
class Definitions {
 public:
  Definitions() = default;
  /// `sections` has each file's "prefabs".
  Definitions(std::span<const Json> sections, const ComponentNames& components, const ValueReader& values);

  [[nodiscard]] const std::deque<Definition>& all() const { return definitions_; }
  [[nodiscard]] const Names& names() const { return names_; }
  /// Reports an unknown name, unless it may be in a file that was refused.
  [[nodiscard]] std::optional<std::size_t> match(const Reader& reader, std::string_view typed, Place place) const;

  /// A "children". What is wrong is reported.
  [[nodiscard]] std::vector<Definition::Child> readChildren(Json list, const ComponentNames& components,
                                                            const ValueReader& values) const;

  /// Each before its heirs. Reports cycles and lines that are too long, and cuts them.
  std::vector<std::size_t> order(Report& report);

 private:
  std::deque<Definition> definitions_;
  Names names_;
  bool complete_ = true;
};

/// Lists a prefab's ancestors in the order in which their edits apply: each once, after its own ancestors, left to
/// right.
class Lineage {
 public:
  explicit Lineage(const Definitions& definitions) : definitions_(&definitions.all()), visited_(definitions_->size()) {}

  /// Starts a new list.
  void reset() { ++stamp_; }
  /// Adds a prefab and its ancestors, and returns those that were not yet in the list.
  std::vector<std::size_t> add(std::size_t prefab);

 private:
  void visit(std::size_t prefab, std::vector<std::size_t>& added);

  const std::deque<Definition>* definitions_;
  std::vector<std::size_t> visited_;
  std::size_t stamp_ = 1;
};

}  // namespace rondel::detail
