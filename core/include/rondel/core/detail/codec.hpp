#pragma once

#include <array>
#include <concepts>
#include <limits>
#include <optional>
#include <rondel/core/shared.hpp>
#include <rondel/core/type_info.hpp>
#include <string>

namespace rondel::detail {

template <class M>
concept MapField = requires { typename M::mapped_type; } &&
                   (std::same_as<typename M::key_type, std::string> || std::same_as<typename M::key_type, Symbol>);
template <class M>
concept ListField =
    !std::same_as<M, std::string> && requires(M list, typename M::value_type item) { list.push_back(item); };

Value sortedMap(Value::Map entries);
Value readRecord(const TypeInfo& type, const void* object);
/// Writes the fields that a map names. Throws `Error` for a key that is no field.
void writeRecord(const TypeInfo& type, void* object, const Value& value);
/// Throws `Error` unless the list has that many items, or is null.
void requireSize(const Value& list, std::size_t size);
/// Whether nothing else holds what a `Shared<>` with this many owners holds, on any thread.
bool isSoleOwner(long owners);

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
      return {
          .kind = Kind::integer, .lowest = (std::numeric_limits<M>::min)(), .highest = (std::numeric_limits<M>::max)()};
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
                    "described struct, a std::vector, std::array or std::optional of these, a std::map from names to "
                    "these, or Shared<> of any of them. Keep an Entity as its Handle.");
      return {.kind = Kind::entity};
    }
  }
};

template <class M>
inline constexpr FieldType fieldType = [] {
  FieldType type = Codec<M>::type();
  type.size = sizeof(M);
  type.code.read = [](const void* member) { return Codec<M>::read(*static_cast<const M*>(member)); };
  type.code.write = [](void* member, const Value& value) { *static_cast<M*>(member) = Codec<M>::make(value); };
  type.code.assign = [](void* member, const void* from) { *static_cast<M*>(member) = *static_cast<const M*>(from); };
  return type;
}();

/// What all lists share, whether or not they can grow.
template <class M>
struct SequenceCodec {
  using Item = typename M::value_type;

  static Value read(const M& member) {
    Value::List items;
    items.reserve(member.size());
    for (const auto& item : member) items.push_back(Codec<Item>::read(item));
    return items;
  }
  static constexpr FieldType type(decltype(FieldCode::fill) fill) {
    FieldType type{.kind = FieldType::Kind::list, .item = &fieldType<Item>};
    type.code.fill = fill;
    type.code.count = [](const void* member) -> std::size_t { return static_cast<const M*>(member)->size(); };
    type.code.visit = [](const void* member, FieldCode::Visitor visitor, void* context) {
      for (const auto& stored : *static_cast<const M*>(member)) {
        const Item& item = stored;
        visitor(context, "", &item);
      }
    };
    if constexpr (requires(M list) {
                    { list[std::size_t{}] } -> std::same_as<Item&>;
                  }) {
      type.code.item = [](void* member, std::size_t index, Name /*key*/, bool /*adds*/) -> void* {
        return &(*static_cast<M*>(member))[index];
      };
    }
    return type;
  }
};

template <ListField M>
struct Codec<M> : SequenceCodec<M> {
  using Item = typename M::value_type;

  static M make(const Value& value) {
    M list;
    for (const Value& item : value.items()) list.push_back(Codec<Item>::make(item));
    return list;
  }
  static void fill(void* member, std::size_t count, FieldCode::Filler filler, void* context) {
    M& list = *static_cast<M*>(member);
    if constexpr (requires { list.clear(); }) {
      list.clear();  // It keeps its memory.
    } else {
      list = M();
    }
    append(member, count, filler, context);
  }
  static void append(void* member, std::size_t count, FieldCode::Filler filler, void* context) {
    for (std::size_t index = 0; index < count; ++index) {
      Item item = Item();
      filler(context, index, &item);
      static_cast<M*>(member)->push_back(std::move(item));
    }
  }
  static constexpr FieldType type() {
    FieldType type = SequenceCodec<M>::type(fill);
    type.code.append = append;
    return type;
  }
};

template <class Item, std::size_t Size>
struct Codec<std::array<Item, Size>> : SequenceCodec<std::array<Item, Size>> {
  using M = std::array<Item, Size>;

  static M make(const Value& value) {
    requireSize(value, Size);
    M array{};
    std::size_t index = 0;
    for (const Value& item : value.items()) array[index++] = Codec<Item>::make(item);
    return array;
  }
  static void fill(void* member, std::size_t count, FieldCode::Filler filler, void* context) {
    for (std::size_t index = 0; index < count; ++index) filler(context, index, &(*static_cast<M*>(member))[index]);
  }
  static constexpr FieldType type() {
    FieldType type = SequenceCodec<M>::type(fill);
    type.fixedSize = std::optional(Size);
    return type;
  }
};

template <MapField M>
struct Codec<M> {
  using Item = typename M::mapped_type;
  using Key = typename M::key_type;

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
  /// It compares each key, as making a `Key` to search for would allocate, or intern the text for good.
  static void* find(void* member, std::size_t /*index*/, Name wanted, bool adds) {
    M& map = *static_cast<M*>(member);
    for (auto&& [key, item] : map) {
      if (key == wanted.view()) return &item;
    }
    if (!adds) return nullptr;
    map.insert_or_assign(Key(wanted.view()), Item());
    return find(member, 0, wanted, false);
  }
  static constexpr FieldType type() {
    FieldType type{.kind = FieldType::Kind::map, .item = &fieldType<Item>};
    type.code.item = find;
    type.code.erase = [](void* member, Name wanted) {
      M rest;
      for (const auto& [key, item] : *static_cast<const M*>(member)) {
        if (!(key == wanted.view())) rest.insert_or_assign(key, item);
      }
      *static_cast<M*>(member) = std::move(rest);
    };
    type.code.count = [](const void* member) -> std::size_t { return static_cast<const M*>(member)->size(); };
    type.code.visit = [](const void* member, FieldCode::Visitor visitor, void* context) {
      for (const auto& [key, item] : *static_cast<const M*>(member)) visitor(context, key, &item);
    };
    type.code.fill = [](void* member, std::size_t count, FieldCode::Filler filler, void* context) {
      M& map = *static_cast<M*>(member) = M();
      for (std::size_t index = 0; index < count; ++index) {
        Item item = Item();
        const Key key(filler(context, index, &item));
        map.insert_or_assign(key, std::move(item));
      }
    };
    return type;
  }
};

template <class Item>
struct Codec<std::optional<Item>> {
  using M = std::optional<Item>;
  static_assert(fieldType<Item>.kind != FieldType::Kind::optional, "A file could not tell two kinds of null apart.");

  static Value read(const M& member) { return member ? Codec<Item>::read(*member) : Value(); }
  static M make(const Value& value) { return value.isNull() ? M() : M(Codec<Item>::make(value)); }
  static constexpr FieldType type() {
    FieldType type{.kind = FieldType::Kind::optional, .item = &fieldType<Item>};
    type.code.count = [](const void* member) -> std::size_t { return *static_cast<const M*>(member) ? 1 : 0; };
    type.code.item = [](void* member, std::size_t /*index*/, Name /*key*/, bool adds) -> void* {
      M& optional = *static_cast<M*>(member);
      if (!optional && adds) optional = Item();
      return optional ? &*optional : nullptr;
    };
    type.code.visit = [](const void* member, FieldCode::Visitor visitor, void* context) {
      if (const M& optional = *static_cast<const M*>(member)) visitor(context, "", &*optional);
    };
    type.code.fill = [](void* member, std::size_t count, FieldCode::Filler filler, void* context) {
      M& optional = *static_cast<M*>(member) = M();
      if (count != 0) filler(context, 0, &optional.emplace());
    };
    return type;
  }
};

template <Described M>
  requires(!ListField<M> && !MapField<M>)
struct Codec<M> {
  static Value read(const M& member) { return readRecord(type().record(), &member); }
  static M make(const Value& value) {
    M record = M();
    writeRecord(type().record(), &record, value);
    return record;
  }
  static constexpr FieldType type() { return {.kind = FieldType::Kind::record, .code = {.record = &typeOf<M>}}; }
};

template <class M>
struct Codec<Shared<M>> {
  static Value read(const Shared<M>& member) { return Codec<M>::read(*member); }
  static Shared<M> make(const Value& value) { return Shared<M>(Codec<M>::make(value)); }
  static void* open(void* member, bool edits) {
    Shared<M>& shared = *static_cast<Shared<M>*>(member);
    if (edits && !isSoleOwner(shared.value_.use_count())) shared = Shared<M>(M(*shared));
    return const_cast<M*>(&*shared);
  }
  static constexpr FieldType type() {
    FieldType type = Codec<M>::type();
    type.shared = true;
    type.code = {.open = open, .opened = &fieldType<M>, .record = type.code.record};
    return type;
  }
};

}  // namespace rondel::detail
