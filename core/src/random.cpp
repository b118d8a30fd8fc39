#include <bit>
#include <rondel/core/error.hpp>
#include <rondel/core/random.hpp>

#include "dice_forks.hpp"

namespace rondel {
namespace {

using Forks = detail::DiceTree::Forks;

std::uint32_t step(std::uint64_t& state) {
  constexpr std::uint64_t multiplier = 6364136223846793005U;
  constexpr std::uint64_t stream = 54;
  const std::uint64_t old = state;
  state = old * multiplier + (stream * 2 + 1);
  return std::rotr(static_cast<std::uint32_t>((old ^ (old >> 18U)) >> 27U), static_cast<int>(old >> 59U));
}

std::uint32_t stepBelow(std::uint64_t& state, std::uint32_t bound) {
  std::uint32_t draw = step(state);
  // The lowest draws would bias it. They are fewer than `bound`, so the division is seldom needed.
  while (draw < bound && draw < (0U - bound) % bound) draw = step(state);
  return draw % bound;
}

}  // namespace

Random::Random(std::uint64_t seed) {
  step(state_);
  state_ += seed;
  step(state_);
}

Random Random::fromState(std::uint64_t state) {
  Random random;
  random.state_ = state;
  return random;
}

std::uint32_t Random::next() {
  if (Forks* forks = Forks::deciding(*this)) forks->refuseContinuous();
  return step(state_);
}

std::uint32_t Random::below(std::uint32_t bound) { return static_cast<std::uint32_t>(roll(1, bound) - 1); }

double Random::unit() { return next() * 0x1p-32; }

double Random::between(double low, double high) { return low + (high - low) * unit(); }

bool Random::chance(double probability) {
  Forks* forks = Forks::deciding(*this);
  const std::optional<bool> decided = forks != nullptr ? forks->chance(probability) : std::nullopt;
  return decided.value_or(step(state_) * 0x1p-32 < probability);
}

std::uint64_t Random::roll(std::uint32_t count, std::uint32_t sides) {
  if (count != 0 && sides == 0) throw Error("a random number below 0 was asked for: the bound must be at least 1");
  Forks* forks = Forks::deciding(*this);
  if (const std::optional<std::uint64_t> decided = forks != nullptr ? forks->roll(count, sides) : std::nullopt)
    return *decided;
  std::uint64_t sum = count;
  for (std::uint32_t die = 0; die < count; ++die) sum += stepBelow(state_, sides);
  return sum;
}

}  // namespace rondel
