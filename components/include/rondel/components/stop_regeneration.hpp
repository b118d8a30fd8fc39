#pragma once

#include <rondel/components/events.hpp>

namespace rondel {

struct StopRegeneration {
  static void onRegeneration(Event<Regeneration>& regeneration) { regeneration.stopEvent(); }

  static void describe(Spec<StopRegeneration>& spec) {
    spec.name("StopRegeneration", "Stops `regeneration`.");
    spec.on<&StopRegeneration::onRegeneration>(events::regeneration, {.priority = 100});
    spec.effects({.stops = true});
  }
};

}  // namespace rondel
