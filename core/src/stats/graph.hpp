#pragma once

// What modifiers depend on. A *watch* stands for something that can change, a *reader* for modifiers that have read it,
// and an *edge* joins the two. A modifier that reads nothing but its own component from a file needs none of them.

#include "state/pool.hpp"
#include "state/slab.hpp"

namespace rondel::detail {

struct Watch {
  enum class Kind : std::uint8_t {
    none,
    // Each of these four keeps a digest of what it last saw, and so can find a write that nobody has announced.
    field,       // A number field, which may be a stat. Its readers get it only once it has been worked out.
    value,       // Any field, for readers that take it as it stands, and are worked out again if it then moves.
    component,   // All the fields of a component, likewise.
    base,        // The base of a field, likewise.
    structure,   // As `readsStructure` has it.
    order,       // The places of an entity's children.
    shared,      // A part of a modifier that depends on its holder alone, with its value in `base`.
    population,  // This and the next are the world entity's.
    time,
    bucket,  // One of the grid's, whose number is in `slot`. It is in no entity's list.
  };
  /// For a shared part.
  enum class Knowledge : std::uint8_t { nothing, known, stale, failed };

  std::uint32_t slot = 0;
  Id next = 0;
  /// A `FieldInfo::id`, or the high half of one; for `shared`, a modifier and a part; for `population`, one more than a
  /// storage's number, or 0 for all entities.
  std::uint32_t what = 0;
  Id firstEdge = 0;
  Symbol key{};
  std::uint64_t seen = 0;
  /// For a stat: its base, and what its terms make of that, before it is fitted to the field.
  double base = 0;
  double result = 0;
  List terms{};
  /// While stats are settled, one more than the index of its task.
  std::uint32_t task = 0;
  Kind kind = Kind::none;
  Knowledge knowledge = Knowledge::nothing;
  /// Whether it is in its entity's list, which it leaves when that is destroyed.
  bool isListed : 1 = false;
  /// Whether it is a field that holds a result, and not its base.
  bool isStat : 1 = false;
  /// Whether it is an entry that its map has only through modifiers.
  bool lacksBase : 1 = false;
  /// Whether it is a pool that was spent or filled by other than its base explains. It then moves just as `result`
  /// does.
  bool isSpent : 1 = false;
  /// Whether it stays without readers, to find writes to a component whose fields list modifiers.
  bool isKept : 1 = false;

  [[nodiscard]] bool keepsDigest() const { return kind <= Kind::base; }
  [[nodiscard]] std::uint32_t storage() const { return what >> 16U; }
};

/// Stands for modifiers, which are worked out again when anything that they have read changes. The reader is then
/// dropped, unless its modifier has a single subject: that one `keepsEdges`, as the next run mostly reads the same.
struct ModifierReader {
  enum class Kind : std::uint8_t {
    holder,   // One holder's modifier, for all its subjects.
    subject,  // One modifier of one subject's stat, from all its holders.
    shared,   // A shared part.
  };

  std::uint32_t slot = 0;
  Id next = 0;
  /// The modifier's number, or the shared part's watch.
  std::uint32_t what = 0;
  Id firstEdge = 0;
  /// Counts its runs. An edge has the number of the last run that read its watch.
  std::uint32_t run = 0;
  Kind kind = Kind::holder;
  bool keepsEdges = false;
};

struct Edge {
  Id watch = 0;
  Id reader = 0;
  /// Among its reader's, and among its watch's.
  Id next = 0;
  Id previousOfWatch = 0;
  Id nextOfWatch = 0;
  std::uint32_t run = 0;
};

}  // namespace rondel::detail
