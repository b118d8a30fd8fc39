#pragma once

#include <cstdint>

namespace rondel {

/// PCG32 (XSH RR, stream 54; M. E. O'Neill, pcg-random.org). A seed gives the same draws on every platform and in every
/// release, which the standard library's distributions do not promise.
class Random {
 public:
  explicit Random(std::uint64_t seed = 0);
  /// Goes on from where `state()` was taken.
  static Random fromState(std::uint64_t state);
  [[nodiscard]] std::uint64_t state() const { return state_; }

  /// 32 random bits.
  std::uint32_t next();
  /// From 0 to `bound` - 1, without bias. Throws `Error` if `bound` is 0.
  std::uint32_t below(std::uint32_t bound);
  /// At least 0 and less than 1. One draw.
  double unit();
  /// At least `low` and less than `high`. One draw.
  double between(double low, double high);
  /// True with that probability. One draw, even for 0 or 1.
  bool chance(double probability);
  /// The sum of `count` dice, each from 1 to `sides`.
  std::uint64_t roll(std::uint32_t count, std::uint32_t sides);

 private:
  std::uint64_t state_ = 0;
};

}  // namespace rondel
