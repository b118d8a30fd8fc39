#pragma once

#include <utility>
#include <vector>

#include "lifecycle/clock.hpp"
#include "store/storage.hpp"

namespace rondel::detail {

/// A copy of one storage: the pages that hold anything, side by side.
class StorageCopy {
 public:
  StorageCopy() = default;
  StorageCopy(const StorageCopy&) = delete;
  StorageCopy& operator=(const StorageCopy&) = delete;
  ~StorageCopy() { clear(); }

  [[nodiscard]] const TypeInfo& type() const { return *type_; }
  [[nodiscard]] Mask present(std::uint32_t page) const { return page < present_.size() ? present_[page] : 0; }

  [[nodiscard]] bool empty() const { return empty_; }
  /// The moved priorities, which `giveBack` leaves to its caller.
  [[nodiscard]] std::span<const std::pair<std::uint32_t, SharedPriorities>> priorities() const { return priorities_; }

  void take(const Storage& storage);

  /// The storage must be empty, but for components that are to keep their members that are not fields.
  void giveBack(Storage& storage, Clock& clock) const;

 private:
  [[nodiscard]] std::size_t pageBytes() const { return type_->size * pageSize; }

  template <class Visit>
  void forPages(Visit visit) const {
    std::byte* copy = memory_.data();
    for (std::uint32_t page = 0; page < present_.size(); ++page) {
      if (present_[page] != 0) visit(page, std::exchange(copy, copy + pageBytes()));
    }
  }

  void clear();

  TypePtr type_;
  Memory memory_;
  std::size_t capacity_ = 0;
  std::vector<Mask> present_;
  std::vector<std::pair<std::uint32_t, double>> timers_;
  std::vector<std::pair<std::uint32_t, SharedPriorities>> priorities_;
  bool empty_ = true;
};

}  // namespace rondel::detail
