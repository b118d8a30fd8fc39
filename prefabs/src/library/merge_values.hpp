#pragma once

// A three-way merge of one entity's values with those of its old prefab and its new one.

#include <map>
#include <rondel/core/prefab.hpp>
#include <rondel/core/world.hpp>

namespace rondel::detail {

/// The field's default, if the part's type lacks it.
Value valueOf(const Prefab::Part& part, const Field& field);
/// Whether the prefab has the field at its limit, as health is at `max`.
bool startsFull(const Prefab::Part& part, const Field& field);
bool isModified(Entity entity, Symbol component, Symbol field);
bool sameTree(const Prefab& a, const Prefab& b, bool countsLocals = true);

/// The entity gains and loses the components that its prefab did, and takes each value that play has not changed.
void mergeValues(Entity entity, const Prefab& before, const Prefab& after);
/// The components of `after` that play has changed in an entity of `before`, with those changes.
std::vector<Instance> playedComponents(Entity entity, const Prefab& before, const Prefab& after);
/// Gives a successor the lifetime of an entity of that prefab, and the components that play has attached to it.
void carryOver(Entity entity, const Prefab& prefab, Entity successor);
/// Makes each field that names one of these entities name its successor.
void redirectHandles(Entity entity, const std::map<Handle, Handle>& successors);
/// Brings a component's numbers within their fields' ranges and limits.
void keepWithinRanges(Entity entity, const TypeInfo& type);

}  // namespace rondel::detail
