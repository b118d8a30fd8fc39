#pragma once

// A game's own components, of which Rondel knows nothing in advance. The first five borrow the arithmetic of standard
// ones, so that all contenders do the same work.

#include <array>

#include "jobs.hpp"

namespace bench {

/// A component of its own with the handler of `Standard`, which takes `Argument&`.
template <class Standard, class Argument, int Priority>
struct Own : Standard {
  void onDamaged(Argument& hit) { Standard::onDamaged(hit); }

  static void describe(rondel::Spec<Own>& spec) {
    spec.name("Own" + std::string(rondel::typeOf<Standard>()->name.view()));
    spec.template on<&Own::onDamaged>(rondel::events::damaged, {.priority = Priority});
  }
};

using OwnShield = Own<rondel::Shield, rondel::Event<rondel::Damage>, 200>;
using OwnArmor = Own<rondel::Armor, rondel::Damage, 100>;
using OwnLife = Own<rondel::Life, rondel::Event<rondel::Damage>, 0>;
using OwnSpikes = Own<rondel::SpikedArmor, rondel::Event<rondel::Damage>, -100>;
/// Stands among the other four, and is in no fusion.
using Unfused = Own<rondel::Vulnerable, rondel::Damage, 150>;

template <int Kind>
struct Buff {
  double extra = Kind;

  void onDamaged(rondel::Damage& hit) const { hit.amount += extra; }

  static void describe(rondel::Spec<Buff>& spec) {
    spec.name("Buff" + std::to_string(Kind));
    spec.template on<&Buff::onDamaged>(rondel::events::damaged, {.priority = 300 + Kind});
  }
};

/// An array of `make(Buff<Kind>{})` for each kind.
template <class Make>
auto forEachBuff(Make make) {
  return [&]<int... Kind>(std::integer_sequence<int, Kind...>) {
    return std::array{make(Buff<Kind>{})...};
  }(std::make_integer_sequence<int, buffKinds>{});
}

/// These, and enough from JSON to make 200 components, all of which handle `damaged`.
rondel::Registry ownRegistry(bool fused);
/// Attaches or removes a buff.
void apply(rondel::Entity unit, const BuffChange& change);

}  // namespace bench
