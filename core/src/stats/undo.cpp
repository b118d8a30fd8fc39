// Brings stats back to where they were before a preview.

#include <algorithm>

#include "stats/stats.hpp"

namespace rondel::detail {
namespace {

bool looksAtFields(const Watch& watch) { return watch.component != nullptr || watch.kind == Watch::Kind::whole; }

}  // namespace

void Stats::remember(std::uint32_t slot, std::vector<Memo>& memos) const {
  for (const Watch* watch = firstWatch(slot); watch != nullptr; watch = watch->next) {
    if (looksAtFields(*watch))
      memos.push_back({slot, watch->field, watch->isStat, watch->seen, watch->base, watch->value});
  }
}

void Stats::reconsider(std::uint32_t slot, std::span<const Memo> memos) {
  for (Watch* watch = firstWatch(slot); watch != nullptr; watch = watch->next) {
    if (watch->component == nullptr) continue;
    bind(*watch, watch->component);
    markReaders(*watch);
    if (watch->isStat) markDirty(*watch);
  }
  for (const Memo& memo : memos) {
    if (!memo.isStat) continue;
    Watch& stat = statWatch(slot, *memo.field);
    stat.base = memo.base;
    markDirty(stat);
    mayRelease(stat);
  }
  for (const Storage* storage : listing_) {
    if (storage->has(slot)) relist(slot, *storage);
  }
  structureChanged(slot);
}

void Stats::recall(std::uint32_t slot, std::span<const Memo> memos) {
  for (Watch* watch = firstWatch(slot); watch != nullptr; watch = watch->next) {
    if (!looksAtFields(*watch)) continue;
    if (watch->component != nullptr) bind(*watch, watch->component);
    const auto memo = std::ranges::find(memos, watch->field, &Memo::field);
    if (memo == memos.end()) continue;
    setSeen(*watch, memo->seen);
    watch->base = memo->base;
    watch->value = memo->value;
  }
  for (const Storage* storage : listing_) {
    if (storage->has(slot) && (storage->allExposed || storage->exposed.has(slot))) enter(slot).mustRelist = true;
  }
}

}  // namespace rondel::detail
