#pragma once

#include "online/wire_state.hpp"

namespace rondel::detail {

/// All that must change for a world to be in a wire state, which may say anything. Making it changes nothing, and
/// throws `Error` if no world could be in that state. It is good until the world next changes.
struct Patch {
  Patch(World& target, const WireState& wanted, const Agreement& agreement);

  struct FieldWrite {
    Storage* storage = nullptr;
    const Field* field = nullptr;
    const FactPage* page = nullptr;
    Mask places = 0;
  };
  struct Slot {
    std::uint32_t generation = 1;
    std::uint32_t birth = 0;
    std::uint32_t parent = Family::none;
    std::uint32_t next = Family::none;
    std::uint32_t firstChild = Family::none;
    bool isAlive = false;
    /// Whether the world has that very entity already: with its handle, its prefab and its birth.
    bool stays = false;
  };

  const WireState* state;
  /// Each page's prefab, and each slot as it is to be.
  std::vector<Symbol> kinds;
  std::vector<Slot> slots;
  /// The slots of the world's entities that do not stay.
  std::vector<std::uint32_t> leaving;
  /// The slots of those that stay, and leave the parent that they have.
  std::vector<std::uint32_t> parting;
  /// Changes to fields that no stat, period or hook depends on.
  std::vector<FieldWrite> writes;
  /// In slot order, each entity that is new or has any other change, but for its children.
  std::vector<WorldImage::Record> entities;
  /// The parents whose children are to be others, or in another order.
  std::vector<std::uint32_t> parents;
};

/// Brings a world into a wire state, as a restore would, but for touching only what differs. A stat keeps the value
/// that the state has, as it may have modifiers that are hidden. It throws as making a `Patch` does.
void bringTo(World& target, const WireState& wanted, const Agreement& agreement);

}  // namespace rondel::detail
