#pragma once

#include <rondel/core/detail/table.hpp>
#include <rondel/core/symbol.hpp>

namespace rondel::detail {

/// A world keeps one word for each slot. Its low half is the slot's generation. Then come whether an entity lives
/// there, that entity's concerns, and the first of its handler bits.
using SlotWord = std::uint64_t;

constexpr std::uint32_t generationOf(SlotWord word) { return static_cast<std::uint32_t>(word); }
inline constexpr SlotWord aliveBit = SlotWord{1} << 32U;

/// A concern is a reason why a change takes more than writing bits and bytes: there may be a hook or a destructor to
/// run, or a handler, listener, observer or tracer to tell. A world, a type of component and an entity each have
/// theirs.
struct Concern {
  /// About attaching and removing.
  static constexpr SlotWord changes = SlotWord{1} << 33U;
  /// About spawning and destroying.
  static constexpr SlotWord lifetime = SlotWord{1} << 34U;
  static constexpr SlotWord both = changes | lifetime;
};

inline constexpr SlotWord handlerBitsOfSlot = fullPage << 35U;

/// One more word for each slot, for the handler bits that the slots' own words have no room for.
using Column = std::vector<Mask>;

struct ColumnBits {
  Column* column = nullptr;
  Mask bits = 0;
};

/// The part of a `Storage` that inline code reads.
struct StorageView : Pages {
  std::size_t stride = 0;
  Symbol name{};
  SlotWord concerns = 0;
  /// The bits that stand for this type's handlers: those in a slot's own word, and those in other columns.
  SlotWord slotBits = 0;
  std::vector<ColumnBits> otherBits{};
  /// Whether a write to any of its components may have to be seen, so that each pointer goes through the write log.
  bool isWatched = false;
  /// Whether pointers to write through have been given out with no note of their entities.
  bool allLent = false;
  /// Whether any has been given out at all.
  bool anyLent = false;
  /// Whether any of its components has had a duration.
  bool isTimed = false;

  /// Even a storage with no pages gives one for slot 0, so that a pass needs no test.
  [[nodiscard]] std::byte* address(std::uint32_t slot) const {
    return (pages.data() + pageOf(slot))->data + placeOf(slot) * stride;
  }
  /// Puts this type's handlers into an entity's chains, or takes them out.
  RONDEL_INLINE void setHandlerBits(SlotWord& word, std::uint32_t slot, bool on) const {
    word = on ? word | slotBits : word & ~slotBits;
    for (const auto& [column, bits] : otherBits)
      (*column)[slot] = on ? (*column)[slot] | bits : (*column)[slot] & ~bits;
  }
};

}  // namespace rondel::detail
