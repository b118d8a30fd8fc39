#pragma once

// Numbers, text and values as bytes, the same on every platform.

#include <cstddef>
#include <rondel/core/payload.hpp>
#include <span>
#include <vector>

namespace rondel::detail {

/// Small numbers of either sign become small.
constexpr std::uint64_t zigzag(std::uint64_t number) { return number << 1U ^ (0 - (number >> 63U)); }
constexpr std::uint64_t unzigzag(std::uint64_t number) { return number >> 1U ^ (0 - (number & 1U)); }

class ByteWriter {
 public:
  /// In seven bits to the byte, so a small one takes one.
  void number(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) bytes.push_back(static_cast<std::byte>(number | 0x80U));
    bytes.push_back(static_cast<std::byte>(number));
  }
  /// In just so many bytes.
  void fixed(std::uint64_t bits, std::size_t size = 8);
  void text(std::string_view text);
  /// Equal values give equal bytes, but for 0 and -0.
  void value(const Value& value);
  void values(const Payload& values);
  /// Adds a checksum of all so far, and returns that.
  std::uint32_t seal();
  [[nodiscard]] std::uint64_t digest() const;

  std::vector<std::byte> bytes;
};

/// Reads what a `ByteWriter` has written and sealed. Whatever is wrong with it throws `Error`.
class ByteReader {
 public:
  /// Messages call it `what`.
  ByteReader(std::span<const std::byte> sealed, std::string_view what);

  std::uint64_t number(std::uint64_t most = ~std::uint64_t{0});
  std::uint32_t smallNumber() { return static_cast<std::uint32_t>(number(0xffff'ffff)); }
  std::uint64_t fixed(std::size_t size = 8);
  std::string_view text();
  Value value(std::size_t depth = 0);
  Payload values();
  void requireEnd() const;

  [[nodiscard]] std::uint32_t checksum() const { return checksum_; }
  /// About the memory that the values which it has read take.
  [[nodiscard]] std::size_t valueBytes() const { return valueBytes_; }
  /// Reading a value throws once `valueBytes` is past this.
  std::size_t mostValueBytes = 0;
  [[noreturn]] void fail(std::string_view fault) const;

 private:
  std::span<const std::byte> take(std::size_t size);
  void spend(std::size_t bytes);

  std::span<const std::byte> bytes_;
  std::size_t next_ = 0;
  std::string_view what_;
  std::uint32_t checksum_ = 0;
  std::size_t valueBytes_ = 0;
};

}  // namespace rondel::detail
