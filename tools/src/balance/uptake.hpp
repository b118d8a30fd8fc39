#pragma once

#include "balance/study.hpp"

namespace rondel::detail {

/// Finds out whether any entity of a study takes a value that is swept or solved for.
class Uptake {
 public:
  /// From the scenario as it loads with two different values of that path. `rebase` is whether its saves are rebased.
  /// A value that is no prefab's needs no entity to take it.
  Uptake(std::string path, const Scenario& one, const Scenario& other, bool rebase, bool isOfPrefab);

  /// Whether that is known before any run. If not, the runs must note their kinds.
  [[nodiscard]] bool isTakenByStep() const { return isTakenByStep_; }
  /// For rows whose results are the same at every value. Throws `Error` if no entity took the value in any of them.
  void require(std::span<const StudyRow> rows) const;

 private:
  std::string path_;
  bool isTakenByStep_;
  /// The prefabs that the value changes.
  std::set<Symbol> changed_;
  /// The prefabs of the entities that steps spawn or load without the value.
  std::set<Symbol> spawned_;
  std::set<Symbol> loaded_;
};

}  // namespace rondel::detail
