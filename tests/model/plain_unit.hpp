#pragma once

#include <deque>
#include <map>
#include <vector>

#include "model/subject.hpp"

namespace model {

/// All that the model knows of one entity.
struct Unit {
  struct Component {
    /// Tells it from one that is attached later.
    int serial = 0;
    int count = 0;
    std::optional<double> expiry{};
    std::optional<int> priority{};
    /// The count of the lasting one that it covers.
    std::optional<int> covered{};
  };
  struct Stats {
    Pool base{};
    Pool now{};
    /// Until they are next worked out: whether the Pool is new, and which base was assigned.
    bool fresh = true;
    std::optional<Stat> assigned{};
  };
  struct Effect {
    const Spell* spell = nullptr;
    int source = nobody;
    int stacks = 1;
    double turnsLeft = 0;
  };

  bool alive = true;
  bool dying = false;
  bool takesChildren = true;
  /// By their place in `kinds`.
  std::map<std::size_t, Component> components{};
  int parent = nobody;
  /// Changes with the parent.
  int bond = 0;
  std::vector<int> children{};
  std::optional<double> end{};
  std::optional<Stats> stats{};
  std::optional<Effect> effect{};
};

/// Oldest first.
struct Units : std::deque<Unit> {
  Unit& of(int entity) { return at(static_cast<std::size_t>(entity)); }
  [[nodiscard]] const Unit& of(int entity) const { return at(static_cast<std::size_t>(entity)); }
  [[nodiscard]] int count() const { return static_cast<int>(size()); }
  [[nodiscard]] bool lives(int entity) const { return entity >= 0 && of(entity).alive; }

  /// Whether `entity` is one that `reach` means for this holder.
  [[nodiscard]] bool reaches(int holder, Of reach, int entity) const {
    if (!lives(entity)) return false;
    if (reach == Of::parent) return of(holder).parent == entity;
    if (reach == Of::children) return of(entity).parent == holder;
    if (reach == Of::siblings)
      return holder != entity && holder >= 0 && of(holder).parent != nobody && of(holder).parent == of(entity).parent;
    return reach == Of::any || holder == entity;
  }
};

}  // namespace model
