#pragma once

#include <vector>

#include "reflect/types.hpp"

namespace rondel::detail {

/// The memory for the pages of one type of component.
class PagePool {
 public:
  std::byte* take(const TypeInfo& type);
  void giveBack(std::byte* page) { free_.push_back(page); }
  /// Frees each chunk of which no page is taken.
  void trim();

 private:
  /// Neighbouring pages, which let a pass stream through memory.
  struct Chunk {
    Memory memory;
    std::size_t pages = 0;
    std::size_t bytes = 0;
  };

  std::vector<Chunk> chunks_;
  /// The next to be taken is last.
  std::vector<std::byte*> free_;
  std::size_t pages_ = 0;
};

}  // namespace rondel::detail
