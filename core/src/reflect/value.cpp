
#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>
#include <rondel/core/detail/codec.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/values.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/value.hpp>

#include "format.hpp"

namespace rondel {

Value::Value(std::string text) : kind_(Kind::text), heap_(std::make_shared<const std::string>(std::move(text))) {}
Value::Value(List items) : kind_(Kind::list), heap_(std::make_shared<const List>(std::move(items))) {}
Value::Value(Map entries) : kind_(Kind::map), heap_(std::make_shared<const Map>(std::move(entries))) {}

bool Value::isWhole() const {
  return kind_ == Kind::number && (exact_ || (real_ == std::floor(real_) && real_ >= -0x1p63 && real_ < 0x1p64));
}

bool Value::isWholeBetween(std::int64_t low, std::uint64_t high) const {
  if (!isWhole()) return false;
  if (real_ < 0) return (exact_ ? static_cast<std::int64_t>(whole_) : static_cast<std::int64_t>(real_)) >= low;
  const std::uint64_t number = exact_ ? whole_ : static_cast<std::uint64_t>(real_);
  return number <= high && (low <= 0 || number >= static_cast<std::uint64_t>(low));
}

std::uint64_t Value::whole(std::int64_t low, std::uint64_t high) const {
  if (checked(Kind::number).isNull()) return 0;
  if (!isWhole()) throw Error(formatted("must be a whole number, not {}", str()));
  if (!isWholeBetween(low, high)) throw Error(formatted("must be from {} to {}, not {}", low, high, str()));
  if (exact_) return whole_;
  return real_ < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(real_)) : static_cast<std::uint64_t>(real_);
}

std::string_view Value::text() const {
  return checked(Kind::text).heap_ ? *static_cast<const std::string*>(heap_.get()) : symbol_.view();
}

const Value::List& Value::items() const {
  static const List none;
  return checked(Kind::list).heap_ ? *static_cast<const List*>(heap_.get()) : none;
}

const Value::Map& Value::entries() const {
  static const Map none;
  return checked(Kind::map).heap_ ? *static_cast<const Map*>(heap_.get()) : none;
}

const Value* Value::find(std::string_view key) const {
  const auto found = std::ranges::find(entries(), key, &Map::value_type::first);
  return found == entries().end() ? nullptr : &found->second;
}

void Value::throwMismatch(Kind wanted) const {
  throw Error(formatted("must be {}, not {}", detail::kindName(wanted), str()));
}

std::string Value::str() const {
  std::vector<std::string> parts;
  switch (kind_) {
    case Kind::null:
      return "null";
    case Kind::boolean:
      return as<bool>() ? "true" : "false";
    case Kind::number:
      if (!exact_) return formatted("{}", real_);
      return real_ < 0 ? formatted("{}", static_cast<std::int64_t>(whole_)) : formatted("{}", whole_);
    case Kind::text:
      return detail::quote(text());
    case Kind::entity:
      return as<Handle>() ? formatted("#{}", as<Handle>().slot) : "null";
    case Kind::list:
      for (const Value& item : items()) parts.push_back(item.str());
      return formatted("[{}]", joined(parts, ", "));
    case Kind::map:
      for (const auto& [key, item] : entries()) parts.push_back(detail::quote(key) + ": " + item.str());
      return formatted("{{{}}}", joined(parts, ", "));
  }
  return {};
}

bool operator==(const Value& a, const Value& b) {
  if (a.kind_ != b.kind_) return false;
  switch (a.kind_) {
    case Value::Kind::number:
      return a.real_ == b.real_ && (!a.exact_ || !b.exact_ || a.whole_ == b.whole_);
    case Value::Kind::text:
      return a.text() == b.text();
    case Value::Kind::list:
      return a.items() == b.items();
    case Value::Kind::map:
      return a.entries() == b.entries();
    default:
      return a.whole_ == b.whole_;
  }
}

std::ostream& operator<<(std::ostream& out, const Value& value) { return out << value.str(); }

std::string_view detail::kindName(Value::Kind kind) {
  constexpr std::array names{"null", "true or false", "a number", "text", "an entity", "a list", "a map"};
  return names.at(static_cast<std::size_t>(kind));
}

Value detail::sortedMap(Value::Map entries) {
  std::ranges::sort(entries, {}, &Value::Map::value_type::first);
  return entries;
}

}  // namespace rondel
