#pragma once

#include <optional>
#include <vector>

#include "store/slots.hpp"
#include "store/store.hpp"

namespace rondel::detail {

/// The entities and components that one preview has changed, as they were before. `Tables` has all the rest. An
/// entity's components are copied when it is first touched.
class Journal {
 public:
  Journal(WorldView& world, Slots& slots) : world_(&world), slots_(&slots) {}

  void begin() { mark_ = slots_->mark(); }
  /// Puts everything back but the handler bits, and gives the slots whose entity or set of components had changed.
  /// Nothing may wait for the preview's own dispatches.
  std::span<const std::uint32_t> undo();

  // Each comes before the change that it names.
  void copy(std::uint32_t slot) {
    if (indexOf(slot) == none) add(slot);
  }
  /// For a spawn, a destroy, an attach or a remove.
  void reshape(std::uint32_t slot);
  void lose(const Storage& storage, std::uint32_t slot);
  /// For a component that is about to be destroyed or assigned to. If it is from before the preview, this moves it
  /// away, with the members that no copy has, and returns true.
  bool rescue(Storage& storage, std::uint32_t slot);

 private:
  static constexpr std::size_t none = ~std::size_t{0};
  /// Up to this many entities, a search is quicker than a table.
  static constexpr std::size_t few = 16;

  struct Copied {
    std::uint32_t slot = 0;
    std::uint32_t birth = 0;
    SlotWord word = 0;
    /// Its range in `parts_`.
    std::size_t first = 0;
    std::size_t end = 0;
    bool isReshaped = false;
  };
  struct Part {
    Storage* storage = nullptr;
    /// Where its copy is: in `bytes_` if its type is trivial, and otherwise in `objects_`. It is `none` if the
    /// component had been removed, and only lingered.
    std::size_t copy = none;
    /// Its place in `rescued_`.
    std::size_t rescued = none;
    bool isLost = false;
  };

  [[nodiscard]] std::size_t indexOf(std::uint32_t slot) const;
  void add(std::uint32_t slot);
  std::size_t copyOf(const Storage& storage, std::uint32_t slot);
  Part* partOf(std::uint32_t slot, const Storage& storage);
  void putBackComponents(const Copied& entity);

  WorldView* world_;
  Slots* slots_;
  Slots::Mark mark_;
  std::vector<Copied> entities_;
  /// One more than the index, by slot, once they are more than `few`.
  KeyTable<std::size_t> indices_;
  std::vector<Part> parts_;
  std::vector<std::byte> bytes_;
  std::size_t bytesUsed_ = 0;
  std::vector<Instance> objects_;
  std::vector<Instance> rescued_;
  /// By the number of their storage, those of earlier previews, so that a warm one allocates nothing.
  std::vector<std::vector<Instance>> spareObjects_;
  std::vector<std::uint32_t> reshaped_;
};

}  // namespace rondel::detail
