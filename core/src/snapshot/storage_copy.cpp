#include "snapshot/storage_copy.hpp"

#include <algorithm>
#include <cstring>

namespace rondel::detail {
namespace {

/// Joins the copying of neighbouring pages into one `memcpy`, which saves about a fifth of the time.
class RunCopier {
 public:
  RunCopier() = default;
  RunCopier(const RunCopier&) = delete;
  RunCopier& operator=(const RunCopier&) = delete;
  ~RunCopier() { flush(); }

  void copy(std::byte* to, const std::byte* from, std::size_t bytes) {
    if (to != to_ + bytes_ || from != from_ + bytes_) {
      flush();
      to_ = to;
      from_ = from;
    }
    bytes_ += bytes;
  }

 private:
  void flush() {
    if (bytes_ != 0) std::memcpy(to_, from_, std::exchange(bytes_, 0));
  }

  std::byte* to_ = nullptr;
  const std::byte* from_ = nullptr;
  std::size_t bytes_ = 0;
};

/// Most objects are as they were at the last save, and two whose bytes are equal share all that they point to.
bool isSame(const std::byte* objects, const std::byte* others, std::size_t bytes) {
  return std::memcmp(objects, others, bytes) == 0;
}

void refresh(const TypeInfo& type, std::byte* object, const std::byte* from) {
  if (!isSame(object, from, type.size)) copyFields(type, object, from);
}

}  // namespace

void StorageCopy::takeObjects(std::size_t index, const Page& page) {
  if (index == constructed_.size()) constructed_.push_back(0);
  const TypeInfo& type = *type_;
  if ((constructed_[index] & page.present) == fullPage &&
      isSame(memory_.data() + index * pageBytes(), page.data, pageBytes()))
    return;
  forSlots(0, constructed_[index] | page.present, [&](std::uint32_t place) {
    std::byte* object = memory_.data() + index * pageBytes() + place * type.size;
    const bool isThere = (page.present & bitOf(place)) != 0;
    if ((constructed_[index] & bitOf(place)) == 0) type.lifetime.construct(type, object);
    constructed_[index] = isThere ? constructed_[index] | bitOf(place) : constructed_[index] & ~bitOf(place);
    if (!isThere) return type.lifetime.destroy(type, object);
    refresh(type, object, page.data + place * type.size);
  });
}

void StorageCopy::destroyFrom(std::size_t index) {
  for (; constructed_.size() > index; constructed_.pop_back()) takeObjects(constructed_.size() - 1, {});
}

void StorageCopy::take(const Storage& storage) {
  const std::span<const Page> pages = storage.type().isLocal ? std::span<const Page>() : storage.pages;
  const auto used = static_cast<std::size_t>(std::ranges::count_if(pages, &Page::present));
  if (type_ != storage.typePtr() || used > capacity_) {
    destroyFrom(0);
    // Some room to spare, so that a world which grows does not make each save allocate.
    capacity_ = used + (type_ == storage.typePtr() ? used / 8 : 0);
    memory_ = used != 0 ? Memory(storage.type(), capacity_ * pageSize) : Memory();
    type_ = storage.typePtr();
  }
  destroyFrom(used);
  present_.clear();
  RunCopier copier;
  std::size_t index = 0;
  for (const Page& page : pages) {
    present_.push_back(page.present);
    if (page.present == 0) continue;
    if (type_->trivial) copier.copy(memory_.data() + index * pageBytes(), page.data, pageBytes());
    if (!type_->trivial) takeObjects(index, page);
    ++index;
  }
  empty_ = used == 0;
  allLent_ = storage.allLent;
  anyLent_ = storage.anyLent;
  if (storage.covered() == nullptr) return;
  if (!covered_) covered_ = std::make_unique<StorageCopy>();
  covered_->take(*storage.covered());
}

void StorageCopy::giveBack(Storage& storage) const {
  storage.allLent = storage.allLent || allLent_;
  storage.anyLent = storage.anyLent || anyLent_;
  RunCopier copier;
  const std::byte* copy = memory_.data();
  for (std::uint32_t page = 0; page < present_.size(); ++page) {
    if (present_[page] == 0) continue;
    std::byte* own = storage.reserve(page * pageSize);
    if (type_->trivial) copier.copy(own, copy, pageBytes());
    const bool isDone =
        type_->trivial || ((storage.present(page) & present_[page]) == fullPage && isSame(own, copy, pageBytes()));
    forSlots(page, isDone ? 0 : present_[page], [&](std::uint32_t slot) {
      const std::size_t offset = placeOf(slot) * type_->size;
      if (storage.has(slot)) return refresh(*type_, own + offset, copy + offset);
      storage.copyIn(slot, copy + offset);
    });
    storage.pages[page].present = present_[page];
    copy += pageBytes();
  }
}

}  // namespace rondel::detail
