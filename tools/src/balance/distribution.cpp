#include "balance/distribution.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace rondel::detail {

void Distribution::add(double value, std::uint64_t times) {
  constexpr unsigned droppedBits = 52 - 11;
  value += 0.0;  // Makes -0 into 0.
  const auto size = static_cast<std::int64_t>(std::bit_cast<std::uint64_t>(std::abs(value)) >> droppedBits);
  Bucket& bucket = buckets_.try_emplace(value < 0 ? -size - 1 : size, Bucket{value}).first->second;
  bucket.least = std::min(bucket.least, value);
  bucket.count += times;
  count_ += times;
}

void Distribution::add(const Distribution& other) {
  for (const auto& entry : other.buckets_) add(entry.second.least, entry.second.count);
}

double Distribution::percentile(unsigned percent) const {
  std::uint64_t seen = 0;
  for (const auto& entry : buckets_) {
    seen += entry.second.count;
    if (seen * 100 >= count_ * percent) return entry.second.least;
  }
  return 0;
}

Value::List Distribution::pairs() const {
  Value::List pairs;
  for (const auto& entry : buckets_) pairs.emplace_back(Value::List{entry.second.least, entry.second.count});
  return pairs;
}

Rate::Rate(std::uint64_t count, std::uint64_t runs) {
  if (runs == 0) return;
  constexpr double z = z95;
  const auto all = static_cast<double>(runs);
  share = static_cast<double>(count) / all;
  const double centre = share + z * z / (2 * all);
  const double reach = z * std::sqrt(share * (1 - share) / all + z * z / (4 * all * all));
  if (count != 0) low = (centre - reach) / (1 + z * z / all);
  if (count != runs) high = (centre + reach) / (1 + z * z / all);
}

}  // namespace rondel::detail
