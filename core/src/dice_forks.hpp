#pragma once

#include <map>
#include <optional>
#include <rondel/core/detail/dice_tree.hpp>
#include <string>
#include <vector>

namespace rondel::detail {

/// A *fork* is a draw that can fall in several ways, after some given earlier draws. A run follows known forks as far
/// as one that it is to try, and takes the first way at each new one. The oldest forks are tried first: their runs find
/// the most new ones, so a tree that is too large shows that early.
class DiceTree::Forks {
 public:
  explicit Forks(std::uint64_t mostWays);
  Forks(const Forks&) = delete;
  Forks& operator=(const Forks&) = delete;
  ~Forks();

  /// Null unless a tree on this thread follows that generator.
  static Forks* deciding(const Random& dice);

  /// These throw nothing into the game's code. After a fault they decide nothing, and the real dice end the run.
  std::optional<bool> chance(double probability);
  std::optional<std::uint64_t> roll(std::uint32_t count, std::uint32_t sides);
  void refuseContinuous();

 private:
  friend class DiceTree;

  /// A `chance` has no dice.
  struct Draw {
    std::uint32_t count = 0;
    std::uint32_t sides = 0;
    double probability = 0;

    [[nodiscard]] std::uint64_t ways() const { return count == 0 ? 2 : std::uint64_t{count} * (sides - 1) + 1; }
    friend bool operator==(const Draw&, const Draw&) = default;
  };
  /// One way at one fork.
  struct Turn {
    std::size_t fork = 0;
    std::uint64_t way = 0;
  };
  struct Fork {
    Draw draw{};
    /// The turn that leads here, unless it is the first.
    Turn after{};
  };

  std::optional<std::uint64_t> decide(const Draw& draw);
  double probabilityOf(const Draw& draw, std::uint64_t way);
  void fail(std::string reason);

  Forks* outer_;
  const Random* dice_ = nullptr;
  std::uint64_t mostWays_;
  std::uint64_t ways_ = 1;
  std::vector<Fork> forks_;
  /// The turn that is being tried.
  Turn tried_;
  /// This run's turns, how many of them it has taken, and their probability.
  std::vector<Turn> path_;
  std::size_t taken_ = 0;
  double probability_ = 1;
  /// By count and sides, the probability of each sum.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<double>> sums_;
  std::string fault_;
};

}  // namespace rondel::detail
