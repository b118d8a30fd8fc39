#include "store/storage.hpp"

#include <algorithm>
#include <utility>

#include "store/store.hpp"

namespace rondel::detail {

Storage::Storage(Store& store, TypePtr type, std::uint32_t number, TableName tables, bool isCover)
    : expiries(tables / 0),
      hooked(tables / 1),
      watched(tables / 2),
      lent(tables / 3),
      nonEmpty(tables / 4),
      store_(&store),
      tables_(tables),
      isCover_(isCover),
      number_(number) {
  setType(std::move(type));
  showDirectory();
}

Storage::~Storage() { clear(); }

void Storage::setType(TypePtr type) {
  const TypePtr old = std::exchange(type_, std::move(type));
  name = type_->name;
  stride = type_->size;
  trivial_ = type_->trivial;
  hasHooks_ = type_->onAttach != nullptr || type_->onDetach != nullptr;
  if (isCover_) return;
  modifies_ = !type_->modifiers.empty() || type_->listModifiers != nullptr;
  lendsItself_ = type_->definition.isNull() && !type_->isTame && (type_->hasMutableMethods || !trivial_);
  // A pointer to one of these must be noted even while no stat depends on it.
  isWatched = isWatched || hasVital() || type_->listModifiers != nullptr;
  modifiedScopes_ = type_->listModifiers != nullptr ? bitOf(Scope::parent) : 0;
  for (const ModifierInfo& modifier : type_->modifiers) modifiedScopes_ |= bitOf(modifier.of) & familyScopes;
  entityConcerns_ = type_->onLink != nullptr ? Concern::both : 0;

  auto oldPeriods = std::exchange(periods, {});
  for (const HandlerInfo& handler : type_->handlers) {
    entityConcerns_ |= handler.hearsOthers() ? Concern::lifetime : concernOf(handler.keyword);
    if (handler.every.tick == nullptr) continue;
    periods.resize(static_cast<std::size_t>(&handler - type_->handlers.data()) + 1);
    for (std::size_t index = 0; index < oldPeriods.size(); ++index) {
      if (old->handlers[index].every.name == handler.every.name) periods.back() = std::move(oldPeriods[index]);
    }
    if (!periods.back())
      periods.back() = std::make_unique<PackedTable<Period>>(tables_ / Name(handler.every.name).hash());
  }
  if (entityConcerns_ != 0 || !trivial_ || hasHooks() || modifies_ || hasPeriods()) forbidQuietChanges();
  if (hasVital()) concerns |= Concern::changes;
}

void Storage::forget(std::uint32_t slot) {
  expiries.erase(slot);
  nonEmpty.remove(slot);
  lent.remove(slot);
  for (const auto& counts : periods) {
    if (counts) counts->erase(slot);
  }
}

void Storage::forbidQuietChanges() {
  entityConcerns_ |= Concern::lifetime;
  concerns |= Concern::both;
}

Storage& Storage::makeCovered() {
  if (!covered_) covered_ = std::make_unique<Storage>(*store_, type_, number_, TableName(), true);
  covered_->inUse = true;
  return *covered_;
}

Mask Storage::emptiedAmong(std::uint32_t page, Mask places) const {
  if (places == fullPage) {
    // Mostly none is, and the least of them says so with no branch.
    const std::byte* vital = pages[page].data + type_->vitalOffset;
    std::array<double, 4> least{1, 1, 1, 1};
    for (std::size_t place = 0; place < pageSize; place += 4, vital += 4 * stride)
      least = {std::min(least[0], bitsAt<double>(vital)), std::min(least[1], bitsAt<double>(vital + stride)),
               std::min(least[2], bitsAt<double>(vital + 2 * stride)),
               std::min(least[3], bitsAt<double>(vital + 3 * stride))};
    if (!detail::isEmptied(std::ranges::min(least))) return 0;
  }
  Mask emptied = 0;
  forSlots(page, places, [&](std::uint32_t slot) { emptied |= isEmptied(slot) ? bitOf(slot) : 0; });
  return emptied;
}

Instance Storage::copyAt(std::uint32_t slot) const {
  Instance copy(type_);
  if (trivial_) copyBytes(static_cast<std::byte*>(copy.data()), address(slot));
  if (!trivial_) copyFields(*type_, copy.data(), address(slot));
  return copy;
}

void Storage::replace(std::uint32_t slot, void* from) const {
  if (hasHooks()) {
    copyFields(*type_, address(slot), from);  // Keeps what the attach hook acquired, for the detach hook.
  } else {
    type_->lifetime.assign(*type_, address(slot), from);
  }
}

void Storage::redefine(TypePtr type) {
  std::vector<std::pair<std::uint32_t, Instance>> values;
  forEach([&](std::uint32_t slot) { values.emplace_back(slot, converted(*type_, address(slot), type)); });
  if (covered_) covered_->redefine(type);
  clearOwn();
  releaseEmptyPages();
  setType(std::move(type));
  hooked.clear();
  for (auto& [slot, value] : values) {
    moveIn(slot, value.data());
    if (hasHooks()) hooked.add(slot);
  }
}

void Storage::clear() {
  clearOwn();
  if (covered_) covered_->clear();
}

void Storage::clearOwn() {
  for (std::uint32_t page = 0; page < pages.size(); ++page) {
    const Mask constructed = std::exchange(pages[page].present, 0) | lingering_.page(page);
    if (trivial_) continue;
    forSlots(page, constructed, [&](std::uint32_t slot) { type_->lifetime.destroy(*type_, address(slot)); });
  }
  lingering_.clear();
}

void Storage::showDirectory() {
  pages = directory_.empty() ? std::span<Page>(&noPage_, 0) : directory_;
  store_->noteDirectory(*this);
}

void Storage::addPage(std::uint32_t page) {
  if (page >= directory_.size()) {
    directory_.resize(page + 1);
    showDirectory();
  }
  directory_[page].data = memory_.take(*type_);
  store_->notePage(*this, page, true);
}

void Storage::releaseEmptyPages() {
  for (std::uint32_t page = 0; page < directory_.size(); ++page) {
    assert(lingering_.page(page) == 0);
    if (directory_[page].present != 0 || directory_[page].data == nullptr) continue;
    memory_.giveBack(std::exchange(directory_[page].data, nullptr));
    store_->notePage(*this, page, false);
  }
  while (!directory_.empty() && directory_.back().data == nullptr) directory_.pop_back();
  directory_.shrink_to_fit();
  showDirectory();
  memory_.trim();
  expiries.trim();
  for (const auto& counts : periods) {
    if (counts) counts->trim();
  }
  if (covered_) covered_->releaseEmptyPages();
}

}  // namespace rondel::detail
