#include "report/curve.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <utility>

namespace rondel::detail {
namespace {

using Point = Curve::Point;

/// Which of the 128 to 256 equal stretches of an axis a place is in. Their width is a power of two, so that as the axis
/// grows, each old stretch stays within one new one.
double stretchOf(double place, double end) { return end > 0 ? std::floor(std::ldexp(place, 7 - std::ilogb(end))) : 0; }

void keepOutline(std::span<const Point> stretch, std::vector<Point>& kept) {
  const Point* lowest = nullptr;
  const Point* highest = nullptr;
  const Point* lastWithValue = nullptr;
  for (const Point& point : stretch) {
    if (!point.value) continue;
    if (lowest == nullptr || point.value < lowest->value) lowest = &point;
    if (highest == nullptr || point.value > highest->value) highest = &point;
    lastWithValue = &point;
  }
  for (const Point* point : std::set{&stretch.front(), lowest, highest, lastWithValue, &stretch.back()}) {
    if (point != nullptr) kept.push_back(*point);
  }
}

}  // namespace

void Curve::add(const Point& point) {
  points_.push_back(point);
  if (points_.size() > thinAbove_) thin();
}

void Curve::thin() {
  const auto placeOf = [&](const Point& point) {
    return std::pair(stretchOf(point.step, points_.back().step), stretchOf(point.played, points_.back().played));
  };
  std::vector<Point> kept;
  for (auto first = points_.begin(); first != points_.end();) {
    const auto place = placeOf(*first);
    const auto end =
        std::find_if(first + 1, points_.end(), [&](const Point& point) { return placeOf(point) != place; });
    keepOutline({std::exchange(first, end), end}, kept);
  }
  points_ = std::move(kept);
  thinAbove_ = std::max(thinAbove_, 2 * points_.size());
}

Value Curve::data() const {
  Value::List all;
  for (const Point& point : points_)
    all.emplace_back(Value::List{point.step, point.played, point.dt, point.value ? Value(*point.value) : Value()});
  return all;
}

}  // namespace rondel::detail
