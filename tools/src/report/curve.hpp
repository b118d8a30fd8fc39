#pragma once

#include <optional>
#include <rondel/core/value.hpp>
#include <vector>

namespace rondel::detail {

/// The changes of one value through a scenario. Each holds until the next.
class Curve {
 public:
  struct Point {
    /// Round n lies between n - 1 and n, and the changes within it are spread over that in their order.
    double step = 0;
    /// The seconds that have been played by then, and those of the update that it is spread over, if any.
    double played = 0;
    double dt = 0;
    /// Empty while the entity or its component does not exist.
    std::optional<double> value{};
  };

  void add(const Point& point);
  /// The page's `Point`s.
  [[nodiscard]] Value data() const;

 private:
  /// Keeps only the first, lowest, highest and last value of each stretch that is too narrow to see on either axis.
  void thin();

  std::vector<Point> points_;
  /// Up to this many points, all are kept.
  std::size_t thinAbove_ = 2000;
};

}  // namespace rondel::detail
