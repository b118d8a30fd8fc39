#include "balance/distribution.hpp"

#include <algorithm>
#include <bit>

namespace rondel::detail {

void Distribution::add(double value, std::uint64_t times) {
  constexpr unsigned droppedBits = 52 - 11;
  Bucket& bucket =
      buckets_.try_emplace(std::bit_cast<std::uint64_t>(value) >> droppedBits, Bucket{value}).first->second;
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

}  // namespace rondel::detail
