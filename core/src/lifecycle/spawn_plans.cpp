#include "lifecycle/spawn_plans.hpp"

#include <algorithm>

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

/// Gives `use(std::integral_constant<Size>)`, with this size if it is a common one, and otherwise with 0.
template <class Use>
auto withSize(std::size_t size, Use use) {
  if (size == 8) return use(std::integral_constant<std::size_t, 8>());
  if (size == 16) return use(std::integral_constant<std::size_t, 16>());
  if (size == 24) return use(std::integral_constant<std::size_t, 24>());
  if (size == 32) return use(std::integral_constant<std::size_t, 32>());
  return use(std::integral_constant<std::size_t, 0>());
}

template <bool IsLast>
auto copierFor(std::size_t size) {
  return withSize(size, [](auto known) { return &copyComponent<known, IsLast>; });
}

}  // namespace

void SpawnPlan::Copy::fill(std::uint32_t page, Mask places) const {
  Page& into = storage->pages[page];
  into.present |= places;
  withSize(storage->stride, [data = into.data, from = value, stride = storage->stride, places](auto known) {
    const std::size_t size = known != 0 ? known : stride;
    forSlots(0, places, [=](std::uint32_t place) { std::memcpy(data + place * size, from, size); });
  });
}

void SpawnPlan::prepare(std::uint32_t page, std::uint64_t currentLayout) {
  readyPage = page;
  if (std::exchange(layout, currentLayout) == currentLayout) return;
  slotBits = 0;
  otherBits.clear();
  for (const Copy& copy : copies) {
    slotBits |= copy.storage->slotBits;
    for (const auto& [column, bits] : copy.storage->otherBits) {
      auto found = std::ranges::find(otherBits, column, &ColumnBits::column);
      if (found == otherBits.end()) found = otherBits.insert(found, {column});
      found->bits |= bits;
    }
  }
}

/// A game that makes a prefab for each spawn must not fill the world with plans that nobody can ask for again.
void SpawnPlans::forgetUnreachable() {
  plans_.remove_if([](const SpawnPlan& plan) { return plan.prefab.use_count() == 1; });
  byPrefab_ = {};
  for (SpawnPlan& plan : plans_) {
    if (plan.prefab) byPrefab_.set(keyOf(plan.prefab.get()), &plan);
  }
  sweepAt_ = plans_.size() * 2 + 64;
}

SpawnPlan& SpawnPlans::add(const std::shared_ptr<const PrefabData>& prefab) {
  if (slots_->hasManyUnusedKinds()) {
    forget();
    slots_->forgetUnusedKinds();
  }
  if (prefab == nullptr) return *(bare_ = &plans_.emplace_back(SpawnPlan{.kind = slots_->kindNamed({})}));
  if (plans_.size() >= sweepAt_) forgetUnreachable();

  SpawnPlan plan{.kind = slots_->kindNamed(prefab->name),
                 .concerns = prefab->children.empty() ? 0 : Concern::lifetime,
                 .prefab = prefab};
  for (const Prefab::Part& part : prefab->parts) {
    Storage& storage = store_->storage(*part.value.type());
    const bool fits = sameType(*part.value.type(), storage.type());
    SpawnPlan::Copy& copy = plan.copies.emplace_back(SpawnPlan::Copy{
        &storage, (fits ? part.value : plan.conversions.emplace_back(storage.fitted(part.value))).data(),
        &part == &prefab->parts.back() ? copierFor<true>(storage.stride) : copierFor<false>(storage.stride)});
    copy.priorities = part.priorities;
  }
  SpawnPlan& added = plans_.emplace_back(std::move(plan));
  byPrefab_.set(keyOf(added.prefab.get()), &added);
  return added;
}

}  // namespace rondel::detail
