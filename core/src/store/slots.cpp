#include "store/slots.hpp"

#include <algorithm>
#include <functional>
#include <rondel/core/error.hpp>

namespace rondel::detail {

std::uint32_t Slots::kindNamed(Symbol name) {
  const std::uint64_t key = Name(name).hash();
  if (kindNumbers_.find(key) == 0) {
    kinds_.push_back({name, {}});
    kindNumbers_.set(key, static_cast<std::uint32_t>(kinds_.size()));
  }
  return kindNumbers_.find(key) - 1;
}

void Slots::copyTo(Copy& copy) const {
  copy.records = records_;
  copy.pages.clear();
  for (const Page& page : pages_) copy.pages.emplace_back(kinds_[page.kind].name, page.free);
  copy.live = live_;
}

void Slots::copyFrom(const Copy& copy) {
  records_ = copy.records;
  world_->slots = records_;
  live_ = copy.live;
  pages_.clear();
  for (Kind& kind : kinds_) kind.open.clear();
  for (const auto& [name, free] : copy.pages) {
    pages_.push_back({kindNamed(name), free});
    if (free != 0) reopen(pageCount() - 1);
  }
}

void Slots::addPage(std::uint32_t kind) {
  if (pages_.size() >= pageOf(0xffff'ffff))
    throw Error("the world has used all 4,294,967,232 slots that a handle can name");
  records_.resize((pages_.size() + 1) * pageSize);
  world_->slots = records_;
  pages_.push_back({.kind = kind});
  reopen(pageCount() - 1);
}

void Slots::closeLowest(std::uint32_t kind) {
  std::ranges::pop_heap(kinds_[kind].open, std::greater{});
  kinds_[kind].open.pop_back();
}

void Slots::reopen(std::uint32_t page) {
  std::vector<std::uint32_t>& open = kinds_[pages_[page].kind].open;
  open.push_back(page);
  std::ranges::push_heap(open, std::greater{});
}

}  // namespace rondel::detail
