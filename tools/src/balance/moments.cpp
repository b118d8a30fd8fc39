// The one file that includes Boost.Multiprecision.

#include "balance/moments.hpp"

#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "balance/shards.hpp"
#include "format.hpp"

namespace rondel::detail {
namespace {

using Whole = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

/// Every double, with its 53 digits, is a whole number of 2 to the minus this.
constexpr int scale = 1074 + 52;

Whole shifted(const Whole& number, int bits) { return number * (Whole(1) << static_cast<unsigned>(bits)); }

/// `top / bottom`, times 2 to the `power`. `bottom` is above 0.
double quotient(const Whole& top, const Whole& bottom, int power) {
  if (top == 0) return 0;
  // 63 or 64 bits, the last of which says whether there is more, so that it is rounded only once.
  const int bits = 63 + static_cast<int>(msb(bottom)) - static_cast<int>(msb(abs(top)));
  Whole digits;
  Whole rest;
  divide_qr(shifted(abs(top), std::max(bits, 0)), shifted(bottom, std::max(-bits, 0)), digits, rest);
  const auto size = static_cast<double>(digits.convert_to<std::uint64_t>() | (rest != 0 ? 1U : 0U));
  return std::ldexp(top < 0 ? -size : size, power - bits);
}

std::string textOf(const Whole& number, int power) {
  const int zeros = number != 0 ? static_cast<int>(lsb(abs(number))) : power;
  return formatted("{}p{}", (number / shifted(1, zeros)).str(), zeros - power);
}

Whole wholeOf(std::string_view text, int power) {
  const std::size_t mark = text.find('p');
  const std::string_view digits = text.substr(0, mark).substr(text.starts_with('-') ? 1 : 0);
  const auto exponent = mark != std::string::npos ? parseExactly<std::int16_t>(text.substr(mark + 1)) : std::nullopt;
  if (!exponent || *exponent < -power || digits.empty() || digits.size() > 2000 ||
      digits.find_first_not_of("0123456789") != std::string::npos || (digits.starts_with('0') && digits != "0"))
    throw Error(formatted("{} is no sum", quote(text)));
  return shifted(Whole(std::string(text.substr(0, mark))), *exponent + power);
}

/// Student's t at 97.5%. Past 4 degrees of freedom it is Fisher's expansion (Abramowitz and Stegun, 26.7.5).
double student(std::uint64_t degrees) {
  if (degrees <= 4) return std::array{12.7062, 4.3027, 3.1824, 2.7764}.at(static_cast<std::size_t>(degrees - 1));
  const double square = z95 * z95;
  const double share = 1 / static_cast<double>(degrees);
  const double third = (((3 * square + 19) * square + 17) * square - 15) / 384;
  return z95 * (1 + share * ((square + 1) / 4 + share * (((5 * square + 16) * square + 3) / 96 + share * third)));
}

}  // namespace

struct Moments::Sums {
  /// In units of 2 to the minus `scale`, and of the square of that.
  Whole values;
  Whole squares;
};

Moments::Moments() : sums_(std::make_unique<Sums>()) {}
Moments::Moments(Moments&& other) noexcept = default;
Moments& Moments::operator=(Moments&& other) noexcept = default;
Moments::~Moments() = default;

Moments::Moments(const Value& sums) : Moments() {
  sums_->values = wholeOf(twoItems(sums)[0].as<std::string_view>(), scale);
  sums_->squares = wholeOf(twoItems(sums)[1].as<std::string_view>(), 2 * scale);
}

void Moments::add(double value) {
  if (value == 0) return;
  int power = 0;
  const Whole digits(static_cast<std::int64_t>(std::ldexp(std::frexp(value, &power), 53)));
  sums_->values += shifted(digits, power - 53 + scale);
  sums_->squares += shifted(digits * digits, 2 * (power - 53 + scale));
}

void Moments::add(const Moments& other) {
  sums_->values += other.sums_->values;
  sums_->squares += other.sums_->squares;
}

double Moments::mean(std::uint64_t count) const { return quotient(sums_->values, count, -scale); }

double Moments::margin(std::uint64_t count) const {
  const Whole spread = sums_->squares * count - sums_->values * sums_->values;
  if (count < 2 || spread <= 0) return 0;
  // The root is taken of a number near 1, since the variance itself may be too large for a double.
  const int half = static_cast<int>(msb(spread)) / 2;
  const double root = std::sqrt(quotient(spread, Whole(count) * count * (count - 1), -2 * half));
  return student(count - 1) * std::ldexp(root, half - scale);
}

Value Moments::sums() const { return Value::List{textOf(sums_->values, scale), textOf(sums_->squares, 2 * scale)}; }

}  // namespace rondel::detail
