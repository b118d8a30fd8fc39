#pragma once

#include <memory>
#include <rondel/core/prefab.hpp>
#include <set>
#include <vector>

#include "values/edits.hpp"

namespace rondel::detail {

/// A prefab while edits are applied to it. Copies share the components that neither has changed since.
class Draft {
 public:
  /// With a report, these are the prefab's own edits, and removing what is not there is an error. With none, they are
  /// an ancestor's, which were judged against that ancestor's own parents.
  void apply(const Edits& edits, Report* report);
  /// Stops errors that would only follow from one that has been reported.
  void markIncomplete() { incomplete_ = true; }

  /// Fills in the defaults and checks the results. `owner` is the prefab's name, or empty for a step. A
  /// required field with no value is reported at `whole`.
  std::vector<Prefab::Part> finish(std::string_view owner, Report& report, Place whole) const;
  /// The values of a component's fields as they stand, unchecked.
  [[nodiscard]] std::vector<Value> values(const TypeInfo& type) const;

 private:
  struct Setting {
    /// Empty while it has its default.
    std::optional<Value> value;
    /// Arithmetic on a default that follows another field, which waits until that one is final.
    std::vector<const Edit*> waiting;
    Place place;
    /// When it was last edited, among the component's edits.
    std::uint32_t turn = 0;
    bool computed = false;
  };
  struct Component {
    TypePtr type;
    std::vector<Setting> settings;
    std::vector<Priority> priorities;
    std::uint32_t turns = 0;
    /// It was last edited on top of something that could not be read, so its results mean nothing.
    bool unsure = false;
    /// Set by `finish` too, so that descendants do not report the same mistake in other words.
    mutable bool flawed = false;
  };

  void applyFields(Component& component, const ComponentEdit& edit, Report* report);
  static std::vector<Value> valuesOf(const Component& component);
  static void check(const Component& component, std::vector<Value>& values, std::string_view owner, Report& report);

  std::vector<std::shared_ptr<Component>> components_;
  /// The components, keys and items that patches have removed, which it is no mistake to remove again.
  std::set<std::string> patchedAway_;
  bool incomplete_ = false;
};

}  // namespace rondel::detail
