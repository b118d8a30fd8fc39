#pragma once

#include <concepts>
#include <iosfwd>
#include <rondel/core/name.hpp>
#include <string>
#include <string_view>

namespace rondel {

/// Interned text: the size of a pointer, and as cheap to copy and compare. The text lasts as long as the process,
/// so use it for a vocabulary (elements, factions, sprites), and `std::string` for free text.
class Symbol {
 public:
  constexpr Symbol() = default;
  Symbol(Name name) : interned_(name.view().empty() ? nullptr : intern(name)) {}
  Symbol(std::string_view text) : Symbol(Name(text)) {}
  Symbol(const char* text) : Symbol(Name(text)) {}
  Symbol(const std::string& text) : Symbol(Name(text)) {}

  [[nodiscard]] bool empty() const { return interned_ == nullptr; }
  /// The text. A NUL follows it.
  [[nodiscard]] std::string_view view() const { return empty() ? "" : interned_->view(); }
  [[nodiscard]] std::string str() const { return std::string(view()); }
  operator Name() const { return empty() ? Name("") : *interned_; }

  friend bool operator==(Symbol a, Symbol b) {
    // Two shared libraries that each link the static core have a table each, so pointers alone do not decide.
    return a.interned_ == b.interned_ || (!a.empty() && !b.empty() && *a.interned_ == *b.interned_);
  }
  template <std::convertible_to<std::string_view> Text>
  friend bool operator==(Symbol a, const Text& b) {
    return a.view() == std::string_view(b);
  }
  /// Bytewise, by text.
  friend auto operator<=>(Symbol a, Symbol b) { return a.view() <=> b.view(); }
  friend std::ostream& operator<<(std::ostream& out, Symbol symbol);

 private:
  friend struct detail::Uninterned;
  static const Name* intern(Name name);

  const Name* interned_ = nullptr;
};

}  // namespace rondel

template <>
struct std::hash<rondel::Symbol> {
  std::size_t operator()(rondel::Symbol symbol) const {
    return std::hash<std::uint64_t>()(rondel::Name(symbol).hash());
  }
};
