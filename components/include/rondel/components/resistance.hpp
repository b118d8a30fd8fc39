#pragma once

#include <map>
#include <rondel/components/events.hpp>

namespace rondel {

struct Resistance {
  using Tame = Resistance;

  Shared<std::map<Symbol, double>> factors{};

  // In resistance.cpp: a map's code would add a tenth to the time to compile each file that includes this.
  void onDamaged(Damage& hit) const;
  static void describe(Spec<Resistance>& spec);
};

}  // namespace rondel
