#include "state/tables.hpp"

#include <algorithm>
#include <new>
#include <rondel/core/error.hpp>

namespace rondel::detail {
namespace {

constexpr std::align_val_t cacheLine{64};
constexpr std::uint32_t noPreviews = 0;

}  // namespace

RawTable::RawTable(TableName name, std::uint32_t itemSize)
    : previews_(name.world != nullptr ? &name.world->previews_ : &noPreviews), name_(name), itemSize_(itemSize) {
  if (name.world == nullptr) return;
  number_ = name.world->all_.size() & 0x7fff'ffffU;
  name.world->all_.push_back(this);
}

RawTable::~RawTable() {
  if (bytes_ != nullptr) operator delete(bytes_, cacheLine);
  if (name_.world == nullptr) return;
  std::vector<RawTable*>& all = name_.world->all_;
  (all[number_] = all.back())->number_ = number_;
  all.pop_back();
  if (isInUse_) std::erase(name_.world->inUse_, this);
}

void RawTable::noteEdit(std::uint32_t first, std::uint32_t count) {
  const std::byte* start = bytes_ + std::size_t{first} * itemSize_;
  std::vector<std::byte>& overwritten = name_.world->overwritten_;
  overwritten.insert(overwritten.end(), start, start + std::size_t{count} * itemSize_);
  name_.world->edits_.push_back({this, size_, first, count});
}

void RawTable::grow(std::uint32_t count) {
  constexpr std::uint32_t most = 0x7fff'ffff;
  if (count > most - size_) throw Error("the world has outgrown what it can keep: destroy some entities");
  reallocate(std::max(size_ + count, std::min(most, capacity_ + capacity_ / 4 + 4)));
}

void RawTable::reallocate(std::uint32_t capacity) {
  if (capacity == capacity_) return;
  if (name_.world != nullptr && !isInUse_) name_.world->inUse_.push_back(this);
  isInUse_ = true;
  auto* bytes = static_cast<std::byte*>(operator new(std::size_t{capacity} * itemSize_, cacheLine));
  std::copy_n(bytes_, std::size_t{size_} * itemSize_, bytes);
  if (bytes_ != nullptr) operator delete(bytes_, cacheLine);
  bytes_ = bytes;
  capacity_ = capacity;
}

void SlotSet::growTo(std::uint32_t page) { masks_.push(0, page + 1 - masks_.size()); }

void Tables::copyTo(Copy& copy) const {
  copy.resize(inUse_.size());
  for (std::size_t index = 0; index < inUse_.size(); ++index) {
    const RawTable& table = *inUse_[index];
    copy[index].first = table.name_.key;
    copy[index].second.assign(table.bytes_, table.bytes_ + std::size_t{table.size_} * table.itemSize_);
  }
}

void Tables::copyFrom(const Copy& copy) {
  for (RawTable* table : inUse_) table->size_ = 0;
  for (std::size_t index = 0; index < copy.size(); ++index) {
    const auto& [key, bytes] = copy[index];
    if (bytes.empty()) continue;
    const auto withKey = [wanted = key](std::span<RawTable* const> tables) {
      const auto found = std::ranges::find(tables, wanted, [](const RawTable* table) { return table->name_.key; });
      return found != tables.end() ? *found : nullptr;
    };
    RawTable* table = index < inUse_.size() && inUse_[index]->name_.key == key ? inUse_[index] : withKey(inUse_);
    if (table == nullptr) table = withKey(all_);
    if (table == nullptr) continue;
    table->extend(static_cast<std::uint32_t>(bytes.size() / table->itemSize_));
    std::copy_n(bytes.data(), bytes.size(), table->bytes_);
  }
}

bool Tables::undo(std::size_t mark) {
  --previews_;
  const bool any = edits_.size() > mark;
  for (; edits_.size() > mark; edits_.pop_back()) {
    const auto& [table, size, first, count] = edits_.back();
    const auto start = overwritten_.end() - static_cast<std::ptrdiff_t>(std::size_t{count} * table->itemSize_);
    std::copy(start, overwritten_.end(), table->bytes_ + std::size_t{first} * table->itemSize_);
    overwritten_.erase(start, overwritten_.end());
    table->size_ = size;
  }
  return any;
}

}  // namespace rondel::detail
