#pragma once

#include "text.hpp"

namespace rondel::detail {

/// The game's name for a live entity if it has one, and otherwise its label.
std::string nameOrLabel(Entity entity, const NameOf& name);
/// A game may have an `Effect` of its own.
bool hasStandardEffects(const World& world);
/// All that `inspect` tells, as the `Inspection` of assets/report/data.js.
Value inspectionOf(Entity entity, const NameOf& name);

}  // namespace rondel::detail
