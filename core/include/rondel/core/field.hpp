#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <rondel/core/value.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace rondel {

class Entity;
struct TypeInfo;
struct FieldType;

/// One value of an enum field, and its name in files.
struct Choice {
  template <class Enum>
    requires std::is_enum_v<Enum>
  Choice(Symbol label, Enum value) : name(label), number(static_cast<std::underlying_type_t<Enum>>(value)) {}
  /// For a `Symbol` field that takes only some words.
  explicit Choice(Symbol word) : name(word), number(word) {}

  Symbol name;
  Value number;
};

/// What `Spec::field` can say about a field. For a list or a map, the range and choices apply to each item.
struct FieldOptions {
  /// The range that files must keep to. C++ code is not checked.
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  /// An earlier field that this one may not exceed.
  Symbol atMost{};
  /// An earlier field whose final value is this one's default, as health follows max.
  Symbol follows{};
  /// The names of an enum's values: `{{"calm", Mood::calm}, {"angry", Mood::angry}}`.
  std::vector<Choice> choices{};
  /// Text fields and map keys that draw on one open set of words, such as "element", name it here. The loader then
  /// warns of a word that is nearly another.
  Symbol vocabulary{};
  std::string doc{};
  /// Whether its text is a prefab's name, or empty. The loader then refuses any other.
  bool namesPrefab = false;
  /// The names that it has had, under which older saves hold it.
  std::vector<Symbol> was{};
  /// Whether its value is the player's from the spawn on, so that a rebase or a reload never gives it the prefab's.
  bool playOwns = false;
  /// For a map of numbers: the base of a key that is absent, when a modifier names it.
  double missing = 0;
  /// Whether a file must give it a value wherever it makes the component, or sends the event. C++ code is not checked.
  bool required = false;
};

namespace detail {
using ChangeHook = void (*)(const TypeInfo&, void* component, Entity self, const Value& from, const Value& to);

/// How to read and write a member of some C++ type.
struct FieldCode {
  Value (*read)(const void* member) = nullptr;
  void (*write)(void* member, const Value& value) = nullptr;
  void (*assign)(void* member, const void* from) = nullptr;
  // Ways into a list, a map or an optional that make no `Value`.

  using Visitor = void (*)(void* context, Name key, const void* item);
  /// Gives an item its value, and returns its key if it is a map's.
  using Filler = std::string_view (*)(void* context, std::size_t index, void* item);

  std::size_t (*count)(const void* member) = nullptr;
  void (*visit)(const void* member, Visitor visitor, void* context) = nullptr;
  /// Replaces all its items.
  void (*fill)(void* member, std::size_t count, Filler filler, void* context) = nullptr;
  /// Adds items to the end of a list whose size is not fixed.
  void (*append)(void* member, std::size_t count, Filler filler, void* context) = nullptr;
  /// The item at an index below `count`, or under a key. Null for a key that is absent, unless it `adds`.
  /// A `std::vector<bool>`, whose items have no address, lacks it.
  void* (*item)(void* member, std::size_t index, Name key, bool adds) = nullptr;
  /// Takes a key out of a map.
  void (*erase)(void* member, Name key) = nullptr;

  /// For a `Shared<>`: what it holds. If it `edits`, that is this member's alone.
  void* (*open)(void* member, bool edits) = nullptr;
  const FieldType* opened = nullptr;

  /// For a described struct.
  const std::shared_ptr<const TypeInfo>& (*record)() = nullptr;
};
}  // namespace detail

/// The C++ type of a field.
struct FieldType {
  enum class Kind : std::uint8_t {
    boolean,
    integer,
    float32,
    float64,
    string,
    symbol,
    choice,
    entity,
    list,
    map,
    record,    ///< A described struct. It reads as a map, in the order of its fields.
    optional,  ///< It reads as its item, or as null.
  };

  Kind kind = Kind::boolean;
  /// The range of an integer, or of an enum's underlying type.
  std::int64_t lowest = 0;
  std::uint64_t highest = 0;
  /// What a list, a map or an optional holds.
  const FieldType* item = nullptr;
  /// Whether it is a `Shared<>`.
  bool shared = false;
  detail::FieldCode code{};
  /// For a `std::array`, which is a list, its size.
  std::optional<std::size_t> fixedSize{};
  /// The bytes that a member of this type takes.
  std::size_t size = 0;

  [[nodiscard]] bool isNumber() const {
    return kind == Kind::integer || kind == Kind::float32 || kind == Kind::float64;
  }
  /// What it holds in the end: itself, unless it is a list, a map or an optional.
  [[nodiscard]] const FieldType& leaf() const { return item != nullptr ? item->leaf() : *this; }
  /// A record's fields. Throws `Error` if the struct contains itself.
  [[nodiscard]] const TypeInfo& record() const;
  /// Whether it is of that kind, or has one of that kind anywhere inside.
  [[nodiscard]] bool contains(Kind wanted) const;
  /// The kind of `Value` that it reads as.
  [[nodiscard]] Value::Kind valueKind() const;
  /// As messages and docs call it: "a whole number", "a list of text".
  [[nodiscard]] std::string str() const;
};

/// One described member of a component or a payload.
struct Field : FieldOptions {
  Symbol name{};
  const FieldType* type = nullptr;
  std::size_t offset = 0;
  /// Its value in a default-constructed object.
  Value initial{};
  /// What `Spec::onChanged` has declared for it.
  detail::ChangeHook onChanged = nullptr;
  /// Whether it holds the seconds of a period, and whether it is its component's vital field.
  bool isPeriod = false;
  bool isVital = false;
  /// If its type is some choices that a file has named, that name.
  Symbol choicesName{};

  /// Whether more than stats may have to be told of an assignment to it.
  [[nodiscard]] bool tellsChanges() const { return onChanged != nullptr || isPeriod || isVital; }

  /// An enum reads as the name of its choice, and a map in the order of its keys.
  [[nodiscard]] Value read(const void* object) const;
  /// Throws `Error`, and writes nothing, if the value is of the wrong type. The range is not checked.
  void write(void* object, const Value& value) const;
  /// Why a file may not give this field that value ("must be at least 0, not -5"), or an empty string.
  [[nodiscard]] std::string fault(const Value& value) const;
};

}  // namespace rondel
