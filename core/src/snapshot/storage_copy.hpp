#pragma once

#include <vector>

#include "store/storage.hpp"

namespace rondel::detail {

/// A copy of one storage's components: the pages that hold any, side by side. Of a local type it takes none.
class StorageCopy {
 public:
  StorageCopy() = default;
  StorageCopy(const StorageCopy&) = delete;
  StorageCopy& operator=(const StorageCopy&) = delete;
  ~StorageCopy() { destroyFrom(0); }

  [[nodiscard]] Mask present(std::uint32_t page) const { return page < present_.size() ? present_[page] : 0; }
  [[nodiscard]] bool empty() const { return empty_; }
  /// Null unless some of its components covered others.
  [[nodiscard]] const StorageCopy* covered() const { return covered_ && !covered_->empty() ? covered_.get() : nullptr; }

  void take(const Storage& storage);
  /// The storage must be of the same type, and be empty but for components that are to keep their members that are not
  /// fields.
  void giveBack(Storage& storage) const;

 private:
  [[nodiscard]] std::size_t pageBytes() const { return type_->size * pageSize; }
  void takeObjects(std::size_t index, const Page& page);
  void destroyFrom(std::size_t index);

  TypePtr type_;
  Memory memory_;
  std::size_t capacity_ = 0;
  std::vector<Mask> present_;
  /// For a type that is not trivial: the objects on each page of `memory_`, which the next copy assigns to.
  std::vector<Mask> constructed_;
  std::unique_ptr<StorageCopy> covered_;
  bool empty_ = true;
  bool allLent_ = false;
  bool anyLent_ = false;
};

}  // namespace rondel::detail
