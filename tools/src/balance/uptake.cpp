#include "balance/uptake.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "balance/fingerprint.hpp"
#include "format.hpp"
#include "letters.hpp"

namespace rondel::detail {
namespace {

void addKindsOfTree(const Prefab& prefab, std::set<Symbol>& kinds) {
  kinds.emplace(prefab.name());
  for (const Prefab::Child& child : prefab.children()) addKindsOfTree(child.prefab, kinds);
}

}  // namespace

Uptake::Uptake(std::string path, const Scenario& one, const Scenario& other, bool rebase, bool isOfPrefab)
    : path_(std::move(path)), isTakenByStep_(!isOfPrefab) {
  if (!isOfPrefab) return;
  for (const Prefab& prefab : one.library.prefabs()) {
    if (fingerprintOf(prefab) != fingerprintOf(other.library.prefab(prefab.name()))) changed_.emplace(prefab.name());
  }
  for (std::size_t index = 0; index < std::min(one.steps.size(), other.steps.size()); ++index) {
    const auto* spawn = std::get_if<Scenario::Spawn>(&one.steps[index].action);
    const auto* twin = std::get_if<Scenario::Spawn>(&other.steps[index].action);
    if (spawn != nullptr && twin != nullptr && spawn->count != 0) {
      isTakenByStep_ = isTakenByStep_ || fingerprintOf(spawn->prefab) != fingerprintOf(twin->prefab);
      addKindsOfTree(spawn->prefab, spawned_);
    }
    if (const auto* load = std::get_if<Scenario::Load>(&one.steps[index].action); load != nullptr && !rebase) {
      World world(one.library.registry());
      world.restore(load->world);
      addKindsOfWorld(world, loaded_);
    }
  }
}

void Uptake::require(std::span<const StudyRow> rows) const {
  if (isTakenByStep_) return;
  std::string why = changed_.empty() ? "each prefab that can be spawned has its own value, or does not extend that one"
                                     : "the scenario spawns no prefab that gets it";
  for (const Symbol kind : changed_) {
    if (loaded_.contains(kind)) {
      why = formatted("each {} keeps the values of its save. Add --rebase", quote(kind.view()));
    } else if (spawned_.contains(kind)) {
      why = formatted("each {} is spawned with a value of its own", quote(kind.view()));
    } else if (std::ranges::any_of(rows, [&](const StudyRow& row) { return row.kinds.contains(kind); })) {
      return;
    }
  }
  throw Error(formatted("no entity takes {}, so every value gives the same result: {}", plain(path_), why));
}

}  // namespace rondel::detail
