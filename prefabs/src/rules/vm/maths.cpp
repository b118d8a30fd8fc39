#include "rules/vm/maths.hpp"

#include <cmath>
#include <numbers>

namespace rondel::detail::lang {

namespace {

// The logarithm of 2 in two parts. The first has 32 bits, so its product with any exponent is exact.
constexpr double ln2High = 0x1.62e42fee00000p-1;
constexpr double ln2Low = 0x1.a39ef35793c76p-33;

double wholePower(double base, unsigned exponent) {
  double result = 1;
  for (; exponent != 0; exponent /= 2, base *= base) result *= exponent % 2 == 1 ? base : 1;
  return result;
}

}  // namespace

double exponential(double x) {
  if (!(std::abs(x) < 750)) return x < 0 ? 0 : x * HUGE_VAL;
  const double doublings = std::round(x * std::numbers::log2e);
  const double rest = (x - doublings * ln2High) - doublings * ln2Low;
  double series = 1;  // Taylor's, from its last term.
  for (int term = 14; term > 0; --term) series = 1 + series * rest / term;
  return std::ldexp(series, static_cast<int>(doublings));
}

double logarithm(double x) {
  if (!(x > 0) || std::isinf(x)) return x == 0 ? -HUGE_VAL : x * HUGE_VAL;
  int doublings = 0;
  double near1 = std::frexp(x, &doublings);
  if (near1 < std::numbers::sqrt2 / 2) {
    near1 *= 2;
    --doublings;
  }
  // log(m) = 2 atanh(s) = 2 (s + s^3/3 + s^5/5 + ...)
  const double s = (near1 - 1) / (near1 + 1);
  double series = 0;
  for (int odd = 23; odd > 1; odd -= 2) series = (series + 1.0 / odd) * (s * s);
  return doublings * ln2High + (2 * s + (2 * s * series + doublings * ln2Low));
}

double power(double base, double exponent) {
  const bool isWhole = exponent == std::floor(exponent);
  if (isWhole && std::abs(exponent) <= 1024) {
    const double product = wholePower(base, static_cast<unsigned>(std::abs(exponent)));
    if (exponent >= 0 || base == 0 || std::isnormal(product)) return exponent >= 0 ? product : 1 / product;
  }
  if (base < 0 && !isWhole) return std::nan("");
  if (exponent == 0.5) return std::sqrt(base);
  const double size = exponential(exponent * logarithm(std::abs(base)));
  return base < 0 && std::fmod(exponent, 2) != 0 ? -size : size;
}

}  // namespace rondel::detail::lang
