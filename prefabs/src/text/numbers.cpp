#include <fast_float/fast_float.h>

#include <cmath>
#include <rondel/prefabs/detail/numbers.hpp>

namespace rondel::detail {

std::from_chars_result readNumber(std::string_view text, double& number) {
  const auto read = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  // Before its version 4, fast_float gives zero or infinity for what is out of range, and no error.
  const std::string_view written(text.data(), read.ptr);
  const bool isLost =
      (number == 0 || std::isinf(number)) && written.find_first_of("123456789") < written.find_first_of("eE");
  return {read.ptr, isLost ? std::errc::result_out_of_range : read.ec};
}

}  // namespace rondel::detail
