#pragma once

namespace rondel {

/// An amount as a handler should take it: a negative or NaN one counts as 0.
constexpr double countedAmount(double amount) { return amount > 0 ? amount : 0; }

/// What is left after a subtraction or a multiplication. Under 1e-9 is 0, so that ten hits of 0.1 use up 1.
constexpr double withoutDust(double left) { return left >= 1e-9 ? left : 0; }

/// The smaller, or `b` if either is NaN.
constexpr double lesser(double a, double b) { return a < b ? a : b; }

}  // namespace rondel
