#include "effect_index.hpp"

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>
#include <unordered_map>
#include <unordered_set>

#include "mixing.hpp"

namespace rondel::detail {
namespace {

/// Up to this many children, a look at each is quicker.
constexpr std::size_t fewChildren = 32;

/// It may also list an entity twice, or one that no longer belongs there.
struct EffectIndex {
  static std::uint64_t keyOf(Handle parent, Name prefab, std::optional<Handle> source) {
    return mixed(mixed(std::bit_cast<std::uint64_t>(parent) + prefab.hash()) +
                 (source ? std::bit_cast<std::uint64_t>(*source) + 1 : 0));
  }
  void add(Handle parent, Entity effect, Handle source) {
    const Name prefab = effect.prefabName();
    effects[keyOf(parent, prefab, source)].push_back(effect);
    effects[keyOf(parent, prefab, std::nullopt)].push_back(effect);
    ++additions;
  }

  std::unordered_set<Handle> parents;
  std::unordered_map<std::uint64_t, std::vector<Handle>> effects;
  std::size_t additions = 0;
};

/// Calls `visit(child, effect)` for each child that is an effect.
template <class Visit>
void forEffects(WorldView& world, const StorageView& effects, Handle parent, Visit visit) {
  for (Handle child = firstChild(world, parent); child; child = nextSibling(world, child)) {
    if (effects.has(child.slot)) visit(child, effects.at<Effect>(child.slot));
  }
}

}  // namespace

std::span<const Handle> effectsLike(Entity target, Symbol prefab, std::optional<Handle> source) {
  WorldView& world = viewOf(target.world());
  const StorageView& effects = storageOf<const Effect>(world);
  const auto fits = [&](Handle child, const Effect& effect) {
    return (!source || effect.source == *source) && Entity(world, child).prefabName() == prefab.view() &&
           !isDying(world, child);
  };
  // A pointer may have changed a source unseen.
  if (childCount(world, target) <= fewChildren || (source && effects.anyLent)) {
    auto& found = perThread<std::vector<Handle>, EffectIndex>();
    found.clear();
    forEffects(world, effects, target, [&](Handle child, const Effect& effect) {
      if (fits(child, effect)) found.push_back(child);
    });
    return found;
  }
  std::shared_ptr<void>& place = childIndexOf(world);
  if (!place) place = std::make_shared<EffectIndex>();
  auto& index = *static_cast<EffectIndex*>(place.get());
  if (index.parents.insert(target).second)
    forEffects(world, effects, target,
               [&](Handle child, const Effect& effect) { index.add(target, {world, child}, effect.source); });
  const auto listed = index.effects.find(EffectIndex::keyOf(target, prefab, source));
  if (listed == index.effects.end()) return {};
  std::vector<Handle>& found = listed->second;
  std::erase_if(found, [&](Handle child) {
    return Entity(world, child).parent() != target || !effects.has(child.slot) ||
           !fits(child, effects.at<Effect>(child.slot));
  });
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

void indexEffect(Entity effect, Handle parent, Handle source) {
  std::shared_ptr<void>& place = childIndexOf(viewOf(effect.world()));
  auto* index = static_cast<EffectIndex*>(place.get());
  if (index == nullptr || !index->parents.contains(parent)) return;
  index->add(parent, effect, source);
  // By now most of it is about effects that are gone.
  if (index->additions > 2 * effect.world().size() + 1024) place.reset();
}

}  // namespace rondel::detail
