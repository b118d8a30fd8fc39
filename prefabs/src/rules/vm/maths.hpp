#pragma once

// The C library's `exp`, `log` and `pow` differ in the last bit from one platform to the next, and replays must not.
// These use only operations that IEEE 754 defines exactly, as it does `sqrt`. They are within 1e-12 relative.

namespace rondel::detail::lang {

double exponential(double x);
/// Not finite unless `x` is above 0.
double logarithm(double x);
/// Exact where the exponent is a small whole number and a double can hold the result.
double power(double base, double exponent);

}  // namespace rondel::detail::lang
