#pragma once

#include <array>
#include <memory>
#include <optional>
#include <rondel/core/detail/pages.hpp>
#include <vector>

namespace rondel::detail {

/// When the timed components of one type expire. Pages with none take no memory.
class Timers {
 public:
  [[nodiscard]] std::optional<double> expiry(std::uint32_t slot) const {
    return timed_.has(slot) ? std::optional(at(slot)) : std::nullopt;
  }

  void set(std::uint32_t slot, double expiry) {
    if (pageOf(slot) >= pages_.size()) pages_.resize(pageOf(slot) + 1);
    if (!pages_[pageOf(slot)]) pages_[pageOf(slot)] = std::make_unique<Page>();
    at(slot) = expiry;
    timed_.add(slot);
  }
  void clear(std::uint32_t slot) { timed_.remove(slot); }
  void clear() { timed_.clear(); }

  /// Calls `visit(slot, expiry)` for each timer, in slot order.
  template <class Visit>
  void forEach(Visit visit) const {
    for (std::uint32_t page = 0; page < timed_.pageCount(); ++page) {
      forSlots(page, timed_.page(page), [&](std::uint32_t slot) { visit(slot, at(slot)); });
    }
  }

 private:
  using Page = std::array<double, pageSize>;
  [[nodiscard]] double& at(std::uint32_t slot) const { return (*pages_[pageOf(slot)])[placeOf(slot)]; }

  SlotSet timed_;
  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace rondel::detail
