#pragma once

#include <memory>
#include <rondel/core/value.hpp>

namespace rondel::detail {

/// The sum of some finite numbers, and that of their squares. Nothing is rounded, so neither threads nor shards can
/// change a digit of the mean.
class Moments {
 public:
  Moments();
  /// From `sums()`. Throws `Error` for anything else.
  explicit Moments(const Value& sums);
  Moments(Moments&& other) noexcept;
  Moments& operator=(Moments&& other) noexcept;
  ~Moments();

  void add(double value);
  void add(const Moments& other);

  /// `count` is how many were added, and at least 1.
  [[nodiscard]] double mean(std::uint64_t count) const;
  /// Half the width of the mean's 95% interval (Student's). 0 for a single number.
  [[nodiscard]] double margin(std::uint64_t count) const;
  /// Two texts such as "-35p-1", which is -35 times 2 to the -1.
  [[nodiscard]] Value sums() const;

 private:
  struct Sums;
  std::unique_ptr<Sums> sums_;
};

}  // namespace rondel::detail
