#include "store/storage.hpp"

#include <algorithm>
#include <utility>

#include "store/store.hpp"

namespace rondel::detail {

void SlotSet::growTo(std::uint32_t slot) { masks_.resize(pageOf(slot) + 1); }

Storage::Storage(Store& store, TypePtr type, std::uint32_t number) : store_(&store), number_(number) {
  setType(std::move(type));
  showDirectory();
}

Storage::~Storage() { clear(); }

void Storage::setType(TypePtr type) {
  type_ = std::move(type);
  name = type_->name;
  stride = type_->size;
  trivial_ = type_->trivial;
  entityConcerns_ = !trivial_ || hasHooks() ? Concern::lifetime : 0;
  if (type_->onLink != nullptr) entityConcerns_ = Concern::both;
  for (const HandlerInfo& handler : type_->handlers)
    entityConcerns_ |= handler.hearsOthers() ? Concern::lifetime : concernOf(handler.keyword);
  if (modifies()) entityConcerns_ |= Concern::lifetime;
  // Only the long way keeps an entity's concerns up to date.
  concerns |= entityConcerns_ != 0 ? Concern::changes | entityConcerns_ : 0;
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
  PagedArray<double> running = std::exchange(expiries, {});
  clear();
  releaseEmptyPages();
  expiries = std::move(running);
  setType(std::move(type));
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
  asleep.clear();
  expiries.clear();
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
  priorities.trim();
}

}  // namespace rondel::detail
