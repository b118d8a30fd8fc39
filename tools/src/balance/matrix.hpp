#pragma once

#include <optional>
#include <rondel/core.hpp>
#include <rondel/prefabs/library.hpp>
#include <string>
#include <vector>

#include "balance/workers.hpp"

namespace rondel::detail {

/// What it takes one unit to kill another that does not fight back.
struct MatrixCell {
  /// Both are empty for never. With dice, they are the means of the runs that ended in a kill.
  std::optional<double> attacks{};
  std::optional<double> seconds{};
  bool rolledDice = false;
  std::uint64_t runs = 0;
  std::uint64_t kills = 0;
  /// In how many runs the attacker died, as to thorns: first, or along with the defender.
  std::uint64_t deaths = 0;

  /// Whether the two differ by more than rounding.
  [[nodiscard]] bool differsFrom(const MatrixCell& other) const;
};

struct Matrix {
  std::vector<Prefab> attackers;
  std::vector<Prefab> defenders;
  /// Attacker by attacker.
  std::vector<MatrixCell> cells{};

  [[nodiscard]] const MatrixCell& at(std::size_t attacker, std::size_t defender) const {
    return cells[attacker * defenders.size() + defender];
  }
};

struct MatrixOptions {
  /// For each cell in which dice are rolled. The others take one run.
  std::uint64_t runs = 0;
  std::uint64_t seed = 0;
  double tick = 0;
  std::optional<std::uint64_t> maxEntities{};
  Crew crew{};
};

Matrix fillMatrix(Matrix matrix, const Library& library, const MatrixOptions& options);

/// The keys of a cell in JSON, but for the names.
Value::Map cellEntries(const MatrixCell& cell);

}  // namespace rondel::detail
