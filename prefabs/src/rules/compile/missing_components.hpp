#pragma once

#include <map>
#include <rondel/core/prefab.hpp>
#include <set>

#include "text/report.hpp"

namespace rondel::detail::lang {

/// Warns where a prefab lacks a component that one of its rules uses, or that a Bonus in its tree is meant for. The
/// rule would read zero, and the Bonus would do nothing, with no error.
class MissingComponents {
 public:
  /// A rule or a modifier of `component` names a field of `sibling` on `self`.
  void usesSibling(Symbol component, Symbol sibling, Place place) { siblings_[component].try_emplace(sibling, place); }
  /// A rule or a modifier of `component` asks `has(self, sibling)`, and so is written to do without it.
  void asksForSibling(Symbol component, Symbol sibling) { optional_.emplace(component, sibling); }
  /// A rule or a step adds this component during play, so any entity may come to have it.
  void addedInPlay(Symbol component) { addedInPlay_.insert(component); }
  /// A prefab of a library or of a `spawn` step, to be looked at with its children.
  void addTree(const Prefab& prefab, Place place);

  void warn(Report& report) const;

 private:
  /// An entity in a prefab's tree, with what a message calls it, and the place of the tree's root.
  struct Holder {
    Prefab prefab;
    std::string name;
    Place place;
  };
  /// What one call of `warn` has met so far.
  struct Search {
    Report* report = nullptr;
    /// The parts of the prefabs whose children have been looked at, as many trees may share one.
    std::set<const Prefab::Part*> parents{};
    /// The names of the prefabs that some tree has as a child.
    std::set<std::string_view> children{};
    /// Each component that has been warned of, with what it misses, so that heirs do not repeat a warning.
    std::set<std::pair<Symbol, std::string>> warned{};
  };

  [[nodiscard]] bool mayHave(const Prefab& prefab, Symbol component) const;
  void checkSiblings(const Holder& holder, Search& search) const;
  void checkChildren(const Holder& parent, Search& search) const;
  void checkBonus(const Holder& holder, Scope reach, const Holder& target, Search& search) const;
  static void checkParentlessBonus(const Holder& root, Search& search);

  /// For each component, the siblings that it uses, and where it first does.
  std::map<Symbol, std::map<Symbol, Place>> siblings_;
  std::set<std::pair<Symbol, Symbol>> optional_;
  std::set<Symbol> addedInPlay_;
  std::vector<Holder> trees_;
};

}  // namespace rondel::detail::lang
