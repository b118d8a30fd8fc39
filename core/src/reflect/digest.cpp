// Reads and writes members by their `FieldType`, without making a `Value` of them.

#include <rondel/core/detail/pages.hpp>

#include "mixing.hpp"
#include "reflect/types.hpp"

namespace rondel::detail {
namespace {

const std::byte* openedForReading(const FieldType& type, const std::byte* member) {
  return static_cast<const std::byte*>(type.code.open(const_cast<std::byte*>(member), false));
}

/// An integer, an enum or a bool of any size, with its sign extended.
std::uint64_t wholeAt(const FieldType& type, const std::byte* member) {
  if (type.size == 8) return bitsAt<std::uint64_t>(member);
  const std::uint64_t bits = type.size == 4   ? bitsAt<std::uint32_t>(member)
                             : type.size == 2 ? bitsAt<std::uint16_t>(member)
                                              : bitsAt<std::uint8_t>(member);
  const std::uint64_t sign = type.lowest < 0 ? std::uint64_t{1} << (8 * type.size - 1) : 0;
  return (bits ^ sign) - sign;
}

std::uint64_t digestOfItems(const FieldType& type, const std::byte* member) {
  struct Items {
    const FieldType* type;
    std::uint64_t digest = 1;
  } items{&type};
  const auto add = [](void* context, Name key, const void* item) {
    auto& [whole, digest] = *static_cast<Items*>(context);
    const std::uint64_t own = digestAt(*whole->item, static_cast<const std::byte*>(item));
    // A map's entries are summed, as their order may differ between platforms.
    digest = whole->kind == FieldType::Kind::map ? digest + mixed(key.hash() + mixed(own)) : mixed(mixed(digest) ^ own);
  };
  type.code.visit(member, add, &items);
  return items.digest;
}

template <class Word>
bool areWordsEqual(const std::byte* words, std::size_t stride, Mask places) {
  const auto first = bitsAt<Word>(words + firstPlace(places) * stride);
  if (places != fullPage) {
    while (places != 0 && bitsAt<Word>(words + firstPlace(places) * stride) == first) places &= places - 1;
    return places == 0;
  }
  for (const std::byte* end = words + pageSize * stride; words != end; words += 2 * stride) {
    if (bitsAt<Word>(words) != first || bitsAt<Word>(words + stride) != first) return false;
  }
  return true;
}

template <class T>
void putBits(std::byte* member, T bits) {
  std::memcpy(member, &bits, sizeof(T));
}

}  // namespace

bool areAllEqual(const std::byte* members, std::size_t size, std::size_t stride, Mask places) {
  if (size == 1) return areWordsEqual<std::uint8_t>(members, stride, places);
  if (size == 4) return areWordsEqual<std::uint32_t>(members, stride, places);
  return (size == 8 || size == 16) && areWordsEqual<std::uint64_t>(members, stride, places) &&
         (size == 8 || areWordsEqual<std::uint64_t>(members + 8, stride, places));
}

bool isWord(const FieldType& type) {
  using enum FieldType::Kind;
  return !type.shared && (type.kind == boolean || type.kind == choice || type.kind == entity || type.isNumber());
}

bool setWord(const FieldType& type, std::byte* member, std::uint64_t word) {
  const auto real = std::bit_cast<double>(word);
  if (type.kind == FieldType::Kind::boolean && word > 1) return false;
  if (type.kind == FieldType::Kind::float32) {
    if (std::isfinite(real) && std::abs(real) > std::numeric_limits<float>::max()) return false;
    putBits(member, static_cast<float>(real));
  } else if (type.kind == FieldType::Kind::entity) {
    putBits(member, Handle{static_cast<std::uint32_t>(word), static_cast<std::uint32_t>(word >> 32U)});
  } else if (type.size == 8) {
    putBits(member, word);
  } else if (type.size == 4) {
    putBits(member, static_cast<std::uint32_t>(word));
  } else if (type.size == 2) {
    putBits(member, static_cast<std::uint16_t>(word));
  } else {
    putBits(member, static_cast<std::uint8_t>(word));
  }
  return digestAt(type, member) == word;
}

double numberAt(const FieldType& type, const std::byte* member) {
  if (type.shared) return numberAt(*type.code.opened, openedForReading(type, member));
  if (type.kind == FieldType::Kind::float64) return bitsAt<double>(member);
  if (type.kind == FieldType::Kind::float32) return bitsAt<float>(member);
  const std::uint64_t whole = wholeAt(type, member);
  return type.lowest < 0 ? static_cast<double>(static_cast<std::int64_t>(whole)) : static_cast<double>(whole);
}

std::uint64_t digestAt(const FieldType& type, const std::byte* member) {
  using enum FieldType::Kind;
  if (type.shared) return digestAt(*type.code.opened, openedForReading(type, member));
  if (type.item != nullptr) return digestOfItems(type, member);
  if (type.kind == float64 || type.kind == float32) return digestOf(numberAt(type, member));
  if (type.kind == string) return Name(*reinterpret_cast<const std::string*>(member)).hash();
  if (type.kind == symbol) return Name(bitsAt<Symbol>(member)).hash();
  if (type.kind == entity) return std::uint64_t{bitsAt<Handle>(member).generation} << 32U | bitsAt<Handle>(member).slot;
  if (type.kind != record) return wholeAt(type, member);
  std::uint64_t digest = 1;
  for (const Field& field : type.record().fields)
    digest = mixed(mixed(digest) ^ digestAt(*field.type, member + field.offset));
  return digest;
}

}  // namespace rondel::detail
