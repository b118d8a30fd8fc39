#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <memory>
#include <rondel/core/handle.hpp>
#include <rondel/core/symbol.hpp>
#include <string>
#include <utility>
#include <vector>

namespace rondel {

/// Whatever a field or an extra value can hold, for code that works by name. Immutable, and cheap to copy.
class Value {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, text, entity, list, map };
  using List = std::vector<Value>;
  /// Keeps the order that it was given in.
  using Map = std::vector<std::pair<std::string, Value>>;

  Value() = default;
  Value(std::nullptr_t) {}
  template <std::same_as<bool> B>
  Value(B flag) : kind_(Kind::boolean), whole_(flag ? 1 : 0) {}
  template <std::floating_point F>
  Value(F number) : kind_(Kind::number), real_(static_cast<double>(number)) {}
  /// Integers are kept exactly, at any size.
  template <std::integral I>
    requires(!std::same_as<I, bool>)
  Value(I number)
      : kind_(Kind::number),
        exact_(true),
        whole_(static_cast<std::uint64_t>(number)),
        real_(static_cast<double>(number)) {}
  template <class H>
    requires std::convertible_to<const H&, Handle>
  Value(const H& entity) : kind_(Kind::entity), whole_(pack(entity)) {}
  Value(Symbol text) : kind_(Kind::text), symbol_(text) {}
  Value(std::string text);
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  Value(List items);
  Value(Map entries);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool isNull() const { return kind_ == Kind::null; }
  /// Whether it is a number with no fraction that a 64-bit integer can hold.
  [[nodiscard]] bool isWhole() const;
  /// Whether it is a whole number from `low` to `high`.
  [[nodiscard]] bool isWholeBetween(std::int64_t low, std::uint64_t high) const;

  /// As a bool, a number, an enum, a `std::string`, `std::string_view`, `Symbol` or `Handle`. Null gives zero, false or
  /// empty. Throws `Error` for another kind, or for a number that an integer type cannot hold exactly.
  template <class T>
  [[nodiscard]] T as() const {
    if constexpr (std::same_as<T, Value>) {
      return *this;
    } else if constexpr (std::same_as<T, bool>) {
      return checked(Kind::boolean).whole_ != 0;
    } else if constexpr (std::floating_point<T>) {
      return static_cast<T>(checked(Kind::number).real_);
    } else if constexpr (std::integral<T>) {
      return static_cast<T>(whole((std::numeric_limits<T>::min)(), (std::numeric_limits<T>::max)()));
    } else if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(as<std::underlying_type_t<T>>());
    } else if constexpr (std::same_as<T, Handle>) {
      return {static_cast<std::uint32_t>(checked(Kind::entity).whole_), static_cast<std::uint32_t>(whole_ >> 32U)};
    } else if constexpr (std::same_as<T, Symbol>) {
      return heap_ ? Symbol(text()) : checked(Kind::text).symbol_;
    } else {
      return T(text());
    }
  }
  /// The items of a list, or the entries of a map. Null gives none; another kind throws `Error`.
  [[nodiscard]] const List& items() const;
  [[nodiscard]] const Map& entries() const;
  /// The value under a map's key, or a null pointer.
  [[nodiscard]] const Value* find(std::string_view key) const;

  /// For people: `30`, `"ice"`, `[1, 2]`. A number has the fewest digits that read back as the same number.
  [[nodiscard]] std::string str() const;

  friend bool operator==(const Value& a, const Value& b);
  friend std::ostream& operator<<(std::ostream& out, const Value& value);

 private:
  friend struct detail::Uninterned;
  static std::uint64_t pack(Handle handle) { return std::uint64_t{handle.generation} << 32U | handle.slot; }
  [[nodiscard]] const Value& checked(Kind wanted) const {
    if (kind_ != wanted && kind_ != Kind::null) throwMismatch(wanted);
    return *this;
  }
  [[noreturn]] void throwMismatch(Kind wanted) const;
  [[nodiscard]] std::uint64_t whole(std::int64_t low, std::uint64_t high) const;
  [[nodiscard]] std::string_view text() const;

  Kind kind_ = Kind::null;
  bool exact_ = false;  // whole_ holds the number, and real_ its sign
  std::uint64_t whole_ = 0;
  double real_ = 0;
  Symbol symbol_;
  std::shared_ptr<const void> heap_;
};

}  // namespace rondel
