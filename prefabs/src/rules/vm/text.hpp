#pragma once

// Text that rules build, and the fields that hold it.

#include <rondel/core/detail/values.hpp>

#include "rules/vm/program.hpp"

namespace rondel::detail {

/// The C++ type of a text field that a file declares. A word from a file is interned, as in a `Symbol`. Text that a
/// rule has built is shared by the fields that hold it, and freed with the last.
struct Text {
  /// It comes first, so that whatever only compares or hashes can take this for a `Symbol`. It is good only as long as
  /// the `owner`, if there is one.
  Symbol symbol{};
  std::shared_ptr<const void> owner{};
};

template <>
struct Codec<Text> {
  static Value read(const Text& member) { return member.owner ? Value(member.symbol.view()) : Value(member.symbol); }
  static Text make(const Value& value);
  static constexpr FieldType type() { return {.kind = FieldType::Kind::symbol}; }
};

namespace lang {

/// `[a, b]`
Cell joinTexts(const Call& call);
/// `[number]`, with up to 15 significant digits; and as the key of a table.
Cell textOfNumber(const Call& call);
Cell keyOfNumber(const Call& call);
/// Throws `Fault` for a fraction.
std::string wholeKey(double number);
/// `[text]`, in the arena, as the field that it was read from may change.
Cell copyText(const Call& call);

/// `[text or list]`. The site's detail is a `Field`, and it throws `Fault` for a word that is none of its choices.
Cell requireChoices(const Call& call);
/// Empty if the word is among a field's named choices.
std::string faultOfChoice(const Field& field, std::string_view word);

}  // namespace lang
}  // namespace rondel::detail
