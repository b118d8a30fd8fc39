#pragma once

// Handlers of other shapes than the standard four have. Each entity has a Tally and four components of one shape.

#include "jobs.hpp"

namespace bench {

struct Tally {
  double total = 0;

  static void describe(rondel::Spec<Tally>& spec) {
    spec.name("Tally");
    spec.field("total", &Tally::total);
  }
};

/// One addition, which changes only the hit.
template <int Number>
struct Tiny {
  double extra = Number;

  void onDamaged(rondel::Damage& hit) const { hit.amount += extra; }

  static void describe(rondel::Spec<Tiny>& spec) {
    spec.name("Tiny" + std::to_string(Number));
    spec.field("extra", &Tiny::extra);
    spec.template on<&Tiny::onDamaged>(rondel::events::damaged, {.priority = Number});
  }
};

/// Takes a part off the hit, and counts the rest in a sibling component.
template <int Number>
struct Siphon {
  double part = Number;

  void onDamaged(rondel::Damage& hit, Tally& tally) const {
    hit.amount -= part;
    tally.total += hit.amount;
  }

  static void describe(rondel::Spec<Siphon>& spec) {
    spec.name("Siphon" + std::to_string(Number));
    spec.field("part", &Siphon::part);
    spec.template on<&Siphon::onDamaged>(rondel::events::damaged, {.priority = Number});
  }
};

/// Stops one in every few of the hits that reach it, and weakens the rest. Four of them stop half of all hits.
template <int Number>
struct Parry {
  int wait = Number;

  /// Returns whether it stops the hit.
  bool parries(rondel::Damage& hit) {
    if (--wait > 0) {
      hit.amount -= 1;
      return false;
    }
    wait = Number + 4;
    return true;
  }
  void onDamaged(rondel::Event<rondel::Damage>& hit) {
    if (parries(*hit)) hit.stopEvent();
  }

  static void describe(rondel::Spec<Parry>& spec) {
    spec.name("Parry" + std::to_string(Number));
    spec.field("wait", &Parry::wait);
    spec.template on<&Parry::onDamaged>(rondel::events::damaged, {.priority = Number});
  }
};

}  // namespace bench
