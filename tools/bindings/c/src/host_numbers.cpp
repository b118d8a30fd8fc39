#include "host_numbers.hpp"

#include <algorithm>
#include <cmath>

namespace rondel::c {

HostNumbers::HostNumbers(std::span<const Field> fields, std::size_t structSize) {
  for (const Field& field : fields) {
    if (field.offset >= structSize || !field.type->isNumber()) continue;
    const auto found = std::ranges::find(numbers_, field.atMost, &Number::name);
    const auto limit = found != numbers_.end() ? std::optional<std::size_t>(found - numbers_.begin()) : std::nullopt;
    numbers_.push_back({field.name, field.offset, field.type->kind, field.min, field.max, limit});
  }
}

void HostNumbers::push(const void* component, std::vector<double>& stack) const {
  for (const Number& number : numbers_) stack.push_back(number.in(component));
}

Symbol HostNumbers::settle(void* component, std::vector<double>& stack) const {
  const std::span<const double> before = std::span(stack).last(numbers_.size());
  Symbol notFinite;
  for (std::size_t index = 0; index < numbers_.size(); ++index) {
    const Number& number = numbers_[index];
    const double value = number.in(component);
    const double limit = number.limit ? numbers_[*number.limit].in(component) : number.max;
    if (value == before[index] && (!number.limit || limit >= before[*number.limit])) continue;
    if (!std::isfinite(value)) notFinite = number.name;
    const double written = std::isfinite(value) ? value : before[index];
    number.set(component, std::max(number.min, std::min({written, number.max, limit})));
  }
  stack.resize(stack.size() - numbers_.size());
  return notFinite;
}

double HostNumbers::Number::in(const void* component) const {
  const void* member = static_cast<const std::byte*>(component) + offset;
  if (kind == FieldType::Kind::float64) return *static_cast<const double*>(member);
  if (kind == FieldType::Kind::float32) return *static_cast<const float*>(member);
  return *static_cast<const std::int32_t*>(member);
}

void HostNumbers::Number::set(void* component, double value) const {
  void* member = static_cast<std::byte*>(component) + offset;
  if (kind == FieldType::Kind::float64)
    *static_cast<double*>(member) = value;
  else if (kind == FieldType::Kind::float32)
    *static_cast<float*>(member) = static_cast<float>(value);
  else
    *static_cast<std::int32_t*>(member) = static_cast<std::int32_t>(
        std::clamp<double>(std::max(std::floor(value), std::ceil(min)), INT32_MIN, INT32_MAX));
}

}  // namespace rondel::c
