#pragma once

#include "stats/stats.hpp"

namespace rondel::detail {

/// The entities to which C++ code may just have written through a pointer. Stats, deaths and the grid all learn of such
/// writes from here, by a look at the entity, which compares it with what they last saw.
///
/// An entry is looked at before the next call into the world, and again when the step or the turn ends in which it was
/// made. An entity is logged only if a write to it could matter.
class WriteLog {
 public:
  WriteLog(WorldView& world, Stats& stats) : world_(&world), stats_(&stats) {}

  /// With `vital`, only that component was lent, and it is looked at just for whether it has been emptied, unless
  /// something watches the entity.
  void add(std::uint32_t slot, const Storage* vital = nullptr);
  /// For a pointer to write through: into one component, or for `everySlot`, into those that a `Walk` will name.
  void lend(Storage& storage, std::uint32_t slot);
  /// Looks at all that is unseen. Before a further pointer is given out, the earlier ones stay unseen, as they may well
  /// be used together.
  void see(bool isForPointer = false);
  void open(Frame& frame);
  void end(Frame& frame);

  /// For a preview, which has a log of its own.
  struct Mark {
    std::size_t first = 0;
    std::size_t openFrames = 0;
  };
  [[nodiscard]] Mark beginPreview();
  void endPreview(const Mark& mark);

 private:
  struct Entry {
    std::uint32_t slot = 0;
    /// How many frames stood when it was made.
    std::uint32_t frames = 0;
    const Storage* vital = nullptr;

    friend bool operator==(const Entry&, const Entry&) = default;
  };

  bool lookAt(const Entry& entry);
  bool lookAt(const Frame& frame);
  void seeAll(bool isForPointer);
  void refresh();

  WorldView* world_;
  Stats* stats_;
  std::vector<Entry> entries_;
  /// The first entry of the running preview, and the first that is unseen.
  std::size_t first_ = 0;
  std::size_t unseen_ = 0;
  std::size_t openFrames_ = 0;
};

}  // namespace rondel::detail
