#pragma once

#include <rondel/core/detail/table.hpp>
#include <rondel/core/name.hpp>
#include <vector>

namespace rondel::detail {

/// All the tables of one world.
class Tables {
 public:
  /// Each table's key and bytes.
  using Copy = std::vector<std::pair<std::uint64_t, std::vector<std::byte>>>;

  [[nodiscard]] TableName named(Name name) { return {this, name.hash()}; }

  void copyTo(Copy& copy) const;
  /// It passes over a table that this world lacks.
  void copyFrom(const Copy& copy);

  /// From now on each edit is noted, until `undo` is given the result.
  [[nodiscard]] std::size_t beginPreview() {
    ++previews_;
    return edits_.size();
  }
  /// Returns whether there was any edit to undo.
  bool undo(std::size_t mark);

 private:
  friend class RawTable;
  /// Its table's size before it, and which items it overwrote. Their bytes are the last in `overwritten_`.
  struct Edit {
    RawTable* table = nullptr;
    std::uint32_t size = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  std::vector<RawTable*> all_;
  std::vector<RawTable*> inUse_;
  std::uint32_t previews_ = 0;
  std::vector<Edit> edits_;
  std::vector<std::byte> overwritten_;
};

}  // namespace rondel::detail
