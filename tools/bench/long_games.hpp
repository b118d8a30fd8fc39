#pragma once

// Worlds that have been through much, for the rows that ask whether they are any the worse for it.

#include "worlds.hpp"

namespace bench {

/// An army whose buffs come and go. A run makes a million changes, and leaves the same buffs as it found.
class ChangingBuffs : public Army {
 public:
  explicit ChangingBuffs(int earlierRuns = 0);

  void run() override;
  double checksum() override { return hitEach(units); }

  BuffChanges changes;
};

/// 1,000 poisoned units. A run is one update.
class Veterans final : public InWorld {
 public:
  enum class Past : std::uint8_t {
    /// Each reload changes the poison's rule and the units' prefab.
    reloads,
    /// Each wave destroys the last, and is of the next of a library's 1,000 prefabs.
    waves,
  };

  Veterans(Past past, int count);

  void run() override { world.update(dt); }
  double checksum() override { return static_cast<double>(world.size()); }
};

}  // namespace bench
