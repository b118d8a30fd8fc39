#include "lifecycle/spawn_plans.hpp"

#include <array>

#include "lifecycle/state.hpp"

namespace rondel::detail {
namespace {

/// A `Size` of 0 stands for any.
template <std::size_t Size, bool IsLast>
void copyComponent(const SpawnPlan::Copy* copy, std::size_t page, std::size_t place, Mask bit) {
  const std::size_t size = Size != 0 ? Size : copy->storage->stride;
  Page& into = copy->storage->pages[page];
  into.present |= bit;
  std::memcpy(into.data + place * size, copy->value, size);
  if constexpr (!IsLast) copy[1].run(copy + 1, page, place, bit);
}

template <bool IsLast>
auto copierFor(std::size_t size) {
  constexpr std::array byWords{&copyComponent<0, IsLast>, &copyComponent<8, IsLast>, &copyComponent<16, IsLast>,
                               &copyComponent<24, IsLast>, &copyComponent<32, IsLast>};
  return byWords.at(size % 8 == 0 && size <= 32 ? size / 8 : 0);
}

}  // namespace

const SpawnPlan& SpawnPlans::add(State& state, const Prefab* prefab) {
  if (prefab == nullptr) {
    bare_ = &plans_.emplace_back(SpawnPlan{.kind = state.store.kindNamed({}), .shape = state.shapes.find({}, false)});
    return *bare_;
  }
  state.adopt(Access::registry(*prefab), Adoption::adding);

  // A game that makes a prefab for each spawn must not fill the world with plans that nobody can ask for again.
  if (plans_.size() >= sweepAt_) {
    plans_.remove_if([](const SpawnPlan& plan) { return plan.prefab.use_count() == 1; });
    byPrefab_ = {};
    for (const SpawnPlan& plan : plans_) {
      if (plan.prefab) byPrefab_.set(keyOf(plan.prefab.get()), &plan);
    }
    sweepAt_ = plans_.size() * 2 + 64;
  }

  SpawnPlan plan{.kind = state.store.kindNamed(prefab->name()), .prefab = Access::data(*prefab)};
  std::vector<Member> members;
  for (const Prefab::Part& part : prefab->parts()) {
    Storage& storage = state.vocabulary.storage(*part.value.type());
    const bool fits = sameType(*part.value.type(), storage.type());
    plan.copies.push_back(
        {&storage, (fits ? part.value : plan.conversions.emplace_back(storage.fitted(part.value))).data()});
    members.push_back({&storage, part.priorities});
  }
  plan.shape = state.shapes.find(std::move(members), false);
  for (SpawnPlan::Copy& copy : plan.copies)
    copy.run =
        &copy == &plan.copies.back() ? copierFor<true>(copy.storage->stride) : copierFor<false>(copy.storage->stride);
  const SpawnPlan& added = plans_.emplace_back(std::move(plan));
  byPrefab_.set(keyOf(added.prefab.get()), &added);
  return added;
}

}  // namespace rondel::detail
