#pragma once

#include <rondel/core/detail/inspection.hpp>
#include <vector>

namespace rondel::detail {

/// What a `TraceLog` has been told to keep.
struct TraceFilter {
  std::vector<Handle> focus{};
  std::vector<Symbol> only{};
  std::vector<Symbol> passedOver{};

  /// Whether it is in the focus, or descends from one that is.
  [[nodiscard]] bool isFocused(const WorldView& world, Handle entity) const;
  /// Whether a dispatch of this keyword is kept where no dispatch around it is.
  [[nodiscard]] bool startsWith(std::string_view keyword) const;
  [[nodiscard]] bool passesOver(std::string_view keyword) const;
  /// As an `Interest`.
  [[nodiscard]] Mask slotsOn(const WorldView& world, std::uint32_t page, Name keyword) const;
};

}  // namespace rondel::detail
