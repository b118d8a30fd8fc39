#include "store/storage.hpp"

#include <algorithm>
#include <utility>

namespace rondel::detail {

void SlotSet::add(std::uint32_t slot) {
  if (pageOf(slot) >= masks_.size()) masks_.resize(pageOf(slot) + 1);
  masks_[pageOf(slot)] |= bitOf(slot);
}

Storage::Storage(TypePtr type, std::uint32_t number)
    : Pool{{}, type->size}, trivial_(type->trivial), number_(number), type_(std::move(type)) {}

Storage::~Storage() { clear(); }

void Storage::replace(std::uint32_t slot, void* from) const {
  if (hasHooks()) {
    copyFields(*type_, address(slot), from);  // Keeps what the attach hook acquired, for the detach hook.
  } else {
    type_->lifetime.assign(*type_, address(slot), from);
  }
}

void Storage::redefine(TypePtr type) {
  std::vector<std::pair<std::uint32_t, Instance>> values;
  for (std::uint32_t page = 0; page < pages.size(); ++page) {
    forSlots(page, present(page),
             [&](std::uint32_t slot) { values.emplace_back(slot, converted(*type_, address(slot), type)); });
  }
  Timers running = std::move(timers);
  clear();
  timers = std::move(running);
  pages = {};
  spare_ = {};
  directory_.clear();
  chunks_.clear();
  stride = type->size;
  trivial_ = type->trivial;
  type_ = std::move(type);
  for (auto& [slot, value] : values) {
    moveIn(slot, value.data());
    if (hasHooks()) hooked.add(slot);
  }
}

void Storage::clear() {
  for (std::uint32_t page = 0; page < pages.size(); ++page) {
    const Mask constructed = std::exchange(pages[page].present, 0) | lingering_.page(page);
    if (trivial_) continue;
    forSlots(page, constructed, [&](std::uint32_t slot) { type_->lifetime.destroy(*type_, address(slot)); });
  }
  lingering_.clear();
  hooked.clear();
  timers.clear();
}

void Storage::enter(Cache<CachedPool>& cache) {
  auto& entry = cache.at(Name(type_->cppName).hash());
  if (type_->tag == nullptr || entry.key != 0) return;
  entry = {reinterpret_cast<std::uintptr_t>(type_->tag), {{pages}, this}};
  cachedPages_ = &entry.value.pages;
}

void Storage::noteQuietChange(std::uint32_t from, std::uint32_t to) {
  if (from >= quietChanges_.size()) quietChanges_.resize(from + 1);
  quietChanges_[from] = to;
  quietChanges = quietChanges_;
}

void Storage::addPage(std::uint32_t page) {
  if (page >= directory_.size()) {
    directory_.resize(page + 1);
    pages = directory_;
    if (cachedPages_ != nullptr) *cachedPages_ = pages;
  }
  const std::size_t pageBytes = stride * pageSize;
  if (spare_.empty()) {
    // Neighbouring pages let a pass stream through memory. Growing by an eighth keeps the unused part small.
    const std::size_t count = std::clamp<std::size_t>(pagesMade_ / 8, 1, 256);
    spare_ = {chunks_.emplace_back(*type_, count * pageSize).data(), count * pageBytes};
  }
  directory_[page].data = spare_.data();
  spare_ = spare_.subspan(pageBytes);
  ++pagesMade_;
}

}  // namespace rondel::detail
