#include <bit>
#include <rondel/core/error.hpp>
#include <rondel/core/random.hpp>

namespace rondel {

Random::Random(std::uint64_t seed) {
  next();
  state_ += seed;
  next();
}

Random Random::fromState(std::uint64_t state) {
  Random random;
  random.state_ = state;
  return random;
}

std::uint32_t Random::next() {
  constexpr std::uint64_t multiplier = 6364136223846793005U;
  constexpr std::uint64_t stream = 54;
  const std::uint64_t old = state_;
  state_ = old * multiplier + (stream * 2 + 1);
  return std::rotr(static_cast<std::uint32_t>((old ^ (old >> 18U)) >> 27U), static_cast<int>(old >> 59U));
}

std::uint32_t Random::below(std::uint32_t bound) {
  if (bound == 0) throw Error("a random number below 0 was asked for: the bound must be at least 1");
  const std::uint32_t biased = (0U - bound) % bound;
  std::uint32_t draw = next();
  while (draw < biased) draw = next();
  return draw % bound;
}

double Random::unit() { return next() * 0x1p-32; }

double Random::between(double low, double high) { return low + (high - low) * unit(); }

bool Random::chance(double probability) { return unit() < probability; }

std::uint64_t Random::roll(std::uint32_t count, std::uint32_t sides) {
  std::uint64_t sum = 0;
  for (std::uint32_t die = 0; die < count; ++die) sum += below(sides) + std::uint64_t{1};
  return sum;
}

}  // namespace rondel
