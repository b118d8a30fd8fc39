#pragma once

#include <cstdint>
#include <memory>
#include <rondel/core/random.hpp>

namespace rondel::detail {

inline constexpr std::uint64_t usualMostWays = 1'000'000;

/// Leads some work through every way in which its dice can fall, one way for each time that it is run:
///
///     do {
///       tree.follow(world.random());
///       work();
///       use(tree.finishWay());
///     } while (tree.nextWay());
class DiceTree {
 public:
  explicit DiceTree(std::uint64_t mostWays);
  DiceTree(const DiceTree&) = delete;
  DiceTree& operator=(const DiceTree&) = delete;
  ~DiceTree();

  /// From now on, the tree decides this generator's draws on this thread.
  void follow(const Random& dice);
  /// The probability of the way that was just run. Throws `Error` if a draw was continuous, or past a limit.
  double finishWay();
  /// Returns whether there is another.
  bool nextWay();
  /// Those that are known so far, whether or not they have been run.
  [[nodiscard]] std::uint64_t knownWays() const;

  class Forks;

 private:
  std::unique_ptr<Forks> forks_;
};

}  // namespace rondel::detail
