#pragma once

#include <rondel/core/world.hpp>

#include "registry/catalog.hpp"

namespace rondel::detail {

struct Access {
  static WorldView* view(Entity entity) { return entity.world_; }
  static Frame& frame(const Event<>& event) { return *event.frame_; }
  static WorldView& view(const World& world) { return *world.view_; }
  /// One whose storages have the numbers that these types have in the list.
  static World worldLike(const Registry& registry, std::span<const TypePtr> types) { return {registry, {}, types}; }
  static SnapshotData& data(Snapshot& snapshot) { return *snapshot.data_; }
  static const std::shared_ptr<SnapshotData>& shared(const Snapshot& snapshot) { return snapshot.data_; }
  static const Catalog& catalog(const Registry& registry) { return *registry.catalog_; }
  static Instance moveOut(const TypePtr& type, void* object) { return {type, object}; }
  static Catalog& edit(Registry& registry) { return registry.edit(); }
  static void fuse(Registry& registry, const Fusion& fusion) { registry.fuse(fusion); }
  static Registry::StatTerms termsOf(double base, std::span<const Symbol> names, const std::vector<double>* amounts) {
    Registry::StatTerms terms;
    terms.base = base;
    terms.names_ = names;
    terms.amounts_ = amounts;
    return terms;
  }
  static const Registry& registry(const Prefab& prefab) { return prefab.registry_; }
  static const std::shared_ptr<const PrefabData>& data(const Prefab& prefab) { return prefab.data_; }
};

}  // namespace rondel::detail
