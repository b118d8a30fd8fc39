#include "online/bytes.hpp"

#include <boost/crc.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"
#include "reflect/types.hpp"

namespace rondel::detail {
namespace {

enum class ValueTag : std::uint8_t { null, no, yes, positive, negative, real, text, entity, list, map };

constexpr std::size_t checksumSize = 4;
constexpr std::size_t deepestValue = 64;
constexpr std::size_t mostValuesOfEvent = 1024;

std::uint32_t checksumOf(std::span<const std::byte> bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return static_cast<std::uint32_t>(crc.checksum());
}

std::string_view lettersOf(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

ValueTag tagOf(const Value& value) {
  using Kind = Value::Kind;
  if (value.kind() == Kind::number) {
    const auto real = value.as<double>();
    if (!value.isWhole() || (real == 0 && std::signbit(real))) return ValueTag::real;
    return real < 0 ? ValueTag::negative : ValueTag::positive;
  }
  if (value.kind() == Kind::boolean) return value.as<bool>() ? ValueTag::yes : ValueTag::no;
  if (value.kind() == Kind::text) return ValueTag::text;
  if (value.kind() == Kind::entity) return ValueTag::entity;
  if (value.kind() == Kind::list) return ValueTag::list;
  return value.kind() == Kind::map ? ValueTag::map : ValueTag::null;
}

}  // namespace

void ByteWriter::fixed(std::uint64_t bits, std::size_t size) {
  for (; size != 0; --size, bits >>= 8U) bytes.push_back(static_cast<std::byte>(bits));
}

void ByteWriter::text(std::string_view text) {
  number(text.size());
  for (const char letter : text) bytes.push_back(static_cast<std::byte>(letter));
}

void ByteWriter::value(const Value& value) {
  const ValueTag tag = tagOf(value);
  number(static_cast<std::uint64_t>(tag));
  if (tag == ValueTag::positive) number(value.as<std::uint64_t>());
  if (tag == ValueTag::negative) number(~static_cast<std::uint64_t>(value.as<std::int64_t>()));
  if (tag == ValueTag::real) fixed(digestOf(value.as<double>()));
  if (tag == ValueTag::text) text(value.as<std::string_view>());
  if (tag == ValueTag::entity) {
    number(value.as<Handle>().slot);
    number(value.as<Handle>().generation);
  } else if (tag == ValueTag::list) {
    number(value.items().size());
    for (const Value& item : value.items()) this->value(item);
  } else if (tag == ValueTag::map) {
    number(value.entries().size());
    for (const auto& [key, item] : value.entries()) {
      text(key);
      this->value(item);
    }
  }
}

void ByteWriter::values(const Payload& values) {
  number(static_cast<std::uint64_t>(values.end() - values.begin()));
  for (const Payload::Entry& entry : values) {
    text(entry.name.view());
    value(entry.value);
  }
}

std::uint32_t ByteWriter::seal() {
  const std::uint32_t checksum = checksumOf(bytes);
  fixed(checksum, checksumSize);
  return checksum;
}

std::uint64_t ByteWriter::digest() const { return Name(lettersOf(bytes)).hash(); }

ByteReader::ByteReader(std::span<const std::byte> sealed, std::string_view what) : bytes_(sealed), what_(what) {
  if (sealed.size() > checksumSize) {
    next_ = sealed.size() - checksumSize;
    checksum_ = static_cast<std::uint32_t>(fixed(checksumSize));
    bytes_ = sealed.first(sealed.size() - checksumSize);
    next_ = 0;
    if (checksumOf(bytes_) == checksum_) return;
  }
  throw Error(
      formatted("this {0} of {1} bytes is cut off, damaged or no {0}: its checksum is wrong", what, sealed.size()));
}

void ByteReader::fail(std::string_view fault) const {
  throw Error(formatted("this {} is malformed at byte {}: {}", what_, next_, fault));
}

std::span<const std::byte> ByteReader::take(std::size_t size) {
  if (size > bytes_.size() - next_) fail("it ends too soon");
  return bytes_.subspan(std::exchange(next_, next_ + size), size);
}

void ByteReader::requireEnd() const {
  if (next_ != bytes_.size()) fail("more follows its end");
}

std::uint64_t ByteReader::number(std::uint64_t most) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<std::uint64_t>(take(1).front());
    number |= (byte & 0x7fU) << shift;
    if (byte >= 0x80) continue;
    if (number > most) fail(formatted("a number is {}, and may be at most {}", number, most));
    return number;
  }
  fail("a number has over 64 bits");
}

std::uint64_t ByteReader::fixed(std::size_t size) {
  std::uint64_t bits = 0;
  unsigned shift = 0;
  for (const std::byte byte : take(size)) bits |= static_cast<std::uint64_t>(byte) << std::exchange(shift, shift + 8);
  return bits;
}

std::string_view ByteReader::text() { return lettersOf(take(static_cast<std::size_t>(number(bytes_.size())))); }

void ByteReader::spend(std::size_t bytes) {
  valueBytes_ += bytes;
  if (valueBytes_ > mostValueBytes)
    throw Error(formatted("this {} is too large: its values would take over {} bytes", what_, mostValueBytes));
}

Value ByteReader::value(std::size_t depth) {
  if (depth > deepestValue) fail(formatted("a value is nested deeper than {}", deepestValue));
  const auto ownText = [&] {
    const std::string_view letters = text();
    spend(sizeof(std::string) + letters.size());
    return std::string(letters);
  };
  spend(sizeof(Value));
  switch (static_cast<ValueTag>(number(static_cast<std::uint64_t>(ValueTag::map)))) {
    case ValueTag::null:
      return {};
    case ValueTag::no:
      return false;
    case ValueTag::yes:
      return true;
    case ValueTag::positive:
      return number();
    case ValueTag::negative:
      return static_cast<std::int64_t>(~number(~std::uint64_t{0} >> 1U));
    case ValueTag::real:
      return std::bit_cast<double>(fixed());
    case ValueTag::text:
      return ownText();
    case ValueTag::entity:
      return Handle{smallNumber(), smallNumber()};
    case ValueTag::list: {
      Value::List items;
      for (std::uint64_t count = number(); count != 0; --count) items.push_back(value(depth + 1));
      return items;
    }
    case ValueTag::map:
      break;
  }
  Value::Map entries;
  for (std::uint64_t count = number(); count != 0; --count) {
    std::string key = ownText();
    entries.emplace_back(std::move(key), value(depth + 1));
  }
  return entries;
}

Payload ByteReader::values() {
  Payload all;
  for (std::uint64_t count = number(mostValuesOfEvent); count != 0; --count) {
    const Symbol name = text();
    all.set(name, value());
  }
  return all;
}

}  // namespace rondel::detail
