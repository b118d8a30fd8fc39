#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rondel {

namespace detail {
struct Uninterned;
}

/// The name of a keyword, component or field, as an argument: a view of its text, with its hash.
/// Like `std::string_view`, it does not own the text. To keep a name, use `Symbol`.
class Name {
 public:
  constexpr Name(std::string_view text) : text_(text), hash_(hashOf(text)) {}
  constexpr Name(const char* text) : Name(std::string_view(text)) {}
  Name(const std::string& text) : Name(std::string_view(text)) {}

  [[nodiscard]] constexpr std::string_view view() const { return text_; }
  /// Never zero, and the same in every build.
  [[nodiscard]] constexpr std::uint64_t hash() const { return hash_; }

  friend constexpr bool operator==(const Name& a, const Name& b) { return a.hash_ == b.hash_; }

 private:
  friend class Symbol;
  friend struct detail::Uninterned;
  constexpr Name(std::string_view text, std::uint64_t hash) : text_(text), hash_(hash) {}

  // FNV-1a, with a last multiplication that carries the final letters into the high bits, which tables index by.
  static constexpr std::uint64_t hashOf(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
    for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    hash *= 0x9e3779b97f4a7c15;
    return hash == 0 ? 1 : hash;
  }

  std::string_view text_;
  std::uint64_t hash_;
};

}  // namespace rondel
