#pragma once

#include <concepts>
#include <limits>
#include <rondel/core/field.hpp>
#include <rondel/core/shared.hpp>
#include <string>

namespace rondel::detail {

template <class M>
concept MapField = requires { typename M::mapped_type; } &&
                   (std::same_as<typename M::key_type, std::string> || std::same_as<typename M::key_type, Symbol>);
template <class M>
concept ListField =
    !std::same_as<M, std::string> && requires(M list, typename M::value_type item) { list.push_back(item); };

Value sortedMap(Value::Map entries);

/// Carries a member of type `M` to and from a `Value`.
template <class M>
struct Codec {
  static Value read(const M& member) {
    if constexpr (std::is_enum_v<M>) {
      return static_cast<std::underlying_type_t<M>>(member);
    } else {
      return member;
    }
  }
  static M make(const Value& value) { return value.as<M>(); }

  static constexpr FieldType type() {
    using Kind = FieldType::Kind;
    if constexpr (std::same_as<M, bool>) {
      return {.kind = Kind::boolean};
    } else if constexpr (std::integral<M>) {
      return {.kind = Kind::integer, .lowest = std::numeric_limits<M>::min(), .highest = std::numeric_limits<M>::max()};
    } else if constexpr (std::is_enum_v<M>) {
      FieldType choice = Codec<std::underlying_type_t<M>>::type();
      choice.kind = Kind::choice;
      return choice;
    } else if constexpr (std::same_as<M, float> || std::same_as<M, double>) {
      return {.kind = std::same_as<M, float> ? Kind::float32 : Kind::float64};
    } else if constexpr (std::same_as<M, std::string> || std::same_as<M, Symbol>) {
      return {.kind = std::same_as<M, Symbol> ? Kind::symbol : Kind::string};
    } else {
      static_assert(std::same_as<M, Handle>,
                    "A field is a bool, an integer, a float or double, a std::string or Symbol, an enum, a Handle, a "
                    "std::vector of these, a std::map from names to these, or Shared<> of any of them. Keep an Entity "
                    "as its Handle.");
      return {.kind = Kind::entity};
    }
  }
};

template <class M>
concept Searchable = requires(const M& member) { Codec<M>::find(member, std::string_view()); };

template <class M>
inline constexpr FieldType fieldType = [] {
  FieldType type = Codec<M>::type();
  type.code.read = [](const void* member) { return Codec<M>::read(*static_cast<const M*>(member)); };
  type.code.write = [](void* member, const Value& value) { *static_cast<M*>(member) = Codec<M>::make(value); };
  type.code.assign = [](void* member, const void* from) { *static_cast<M*>(member) = *static_cast<const M*>(from); };
  if constexpr (Searchable<M>) {
    type.code.find = [](const void* member, std::string_view text) {
      return Codec<M>::find(*static_cast<const M*>(member), text);
    };
  }
  return type;
}();

template <ListField M>
struct Codec<M> {
  using Item = typename M::value_type;

  static Value read(const M& member) {
    Value::List items;
    items.reserve(member.size());
    for (const auto& item : member) items.push_back(Codec<Item>::read(item));
    return items;
  }
  static M make(const Value& value) {
    M list;
    for (const Value& item : value.items()) list.push_back(Codec<Item>::make(item));
    return list;
  }
  static std::optional<double> find(const M& member, std::string_view text)
    requires std::same_as<Item, std::string> || std::same_as<Item, Symbol>
  {
    for (const Item& item : member) {
      if (item == text) return 0;
    }
    return std::nullopt;
  }
  static constexpr FieldType type() { return {.kind = FieldType::Kind::list, .item = &fieldType<Item>}; }
};

template <MapField M>
struct Codec<M> {
  using Item = typename M::mapped_type;

  static Value read(const M& member) {
    Value::Map entries;
    for (const auto& [key, item] : member) {
      entries.emplace_back(Name(key).view(), Codec<Item>::read(item));
    }
    return sortedMap(std::move(entries));
  }
  static M make(const Value& value) {
    M map;
    for (const auto& [key, item] : value.entries()) map.insert_or_assign(key, Codec<Item>::make(item));
    return map;
  }
  static std::optional<double> find(const M& member, std::string_view text)
    requires std::is_arithmetic_v<Item>
  {
    for (const auto& [key, item] : member) {
      if (key == text) return static_cast<double>(item);
    }
    return std::nullopt;
  }
  static constexpr FieldType type() { return {.kind = FieldType::Kind::map, .item = &fieldType<Item>}; }
};

template <class M>
struct Codec<Shared<M>> {
  static Value read(const Shared<M>& member) { return Codec<M>::read(*member); }
  static std::optional<double> find(const Shared<M>& member, std::string_view text)
    requires Searchable<M>
  {
    return Codec<M>::find(*member, text);
  }
  static Shared<M> make(const Value& value) { return Shared<M>(Codec<M>::make(value)); }
  static constexpr FieldType type() {
    FieldType type = Codec<M>::type();
    type.shared = true;
    return type;
  }
};

}  // namespace rondel::detail
