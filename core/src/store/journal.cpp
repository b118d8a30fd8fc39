#include "store/journal.hpp"

#include "registry/access.hpp"

namespace rondel::detail {
namespace {

std::uint64_t keyOfSlot(std::uint32_t slot) { return (std::uint64_t{slot} + 1) * 0x9e37'79b9'7f4a'7c15; }

}  // namespace

std::size_t Journal::indexOf(std::uint32_t slot) const {
  if (entities_.size() > few) return indices_.find(keyOfSlot(slot)) - 1;
  for (std::size_t index = 0; index < entities_.size(); ++index) {
    if (entities_[index].slot == slot) return index;
  }
  return none;
}

RONDEL_INLINE std::size_t Journal::copyOf(const Storage& storage, std::uint32_t slot) {
  if (storage.trivial()) {
    if (bytesUsed_ + storage.stride > bytes_.size()) bytes_.resize(2 * (bytesUsed_ + storage.stride));
    storage.copyBytes(&bytes_[bytesUsed_], storage.address(slot));
    return std::exchange(bytesUsed_, bytesUsed_ + storage.stride);
  }
  if (storage.number() >= spareObjects_.size()) spareObjects_.resize(storage.number() + 1);
  std::vector<Instance>& spare = spareObjects_[storage.number()];
  if (spare.empty() || spare.back().type() != storage.typePtr()) spare = {Instance(storage.typePtr())};
  copyFields(storage.type(), spare.back().data(), storage.address(slot));
  objects_.push_back(std::move(spare.back()));
  spare.pop_back();
  return objects_.size() - 1;
}

void Journal::add(std::uint32_t slot) {
  const std::size_t first = parts_.size();
  for (Storage* storage : world_->store->onPage(pageOf(slot))) {
    if (storage->has(slot)) {
      parts_.push_back({storage, copyOf(*storage, slot)});
    } else if (storage->lingers(slot)) {
      parts_.push_back({storage});
    }
  }
  entities_.push_back({slot, slots_->birthOf(slot), world_->slotWords[slot], first, parts_.size()});
  const std::size_t count = entities_.size();
  for (std::size_t index = count == few + 1 ? 0 : count - 1; count > few && index < count; ++index)
    indices_.set(keyOfSlot(entities_[index].slot), index + 1);
}

void Journal::reshape(std::uint32_t slot) {
  copy(slot);
  entities_[indexOf(slot)].isReshaped = true;
}

Journal::Part* Journal::partOf(std::uint32_t slot, const Storage& storage) {
  reshape(slot);
  const Copied& entity = entities_[indexOf(slot)];
  for (std::size_t index = entity.first; index < entity.end; ++index) {
    if (parts_[index].storage == &storage) return &parts_[index];
  }
  return nullptr;
}

void Journal::lose(const Storage& storage, std::uint32_t slot) {
  if (Part* part = partOf(slot, storage)) part->isLost = true;
}

bool Journal::rescue(Storage& storage, std::uint32_t slot) {
  Part* part = partOf(slot, storage);
  if (part == nullptr || part->rescued != none) return false;
  rescued_.push_back(Access::moveOut(storage.typePtr(), storage.address(slot)));
  part->rescued = rescued_.size() - 1;
  part->isLost = true;
  return true;
}

void Journal::putBackComponents(const Copied& entity) {
  const std::uint32_t slot = entity.slot;
  for (Storage* storage : world_->store->onPage(pageOf(slot))) {
    const Part* own = partOf(slot, *storage);
    if (!storage->has(slot) || (own != nullptr && !own->isLost)) continue;
    storage->remove(slot);
    storage->dispose(slot);
  }
  for (const Part& part : std::span(parts_).subspan(entity.first, entity.end - entity.first)) {
    if (part.rescued != none) {
      part.storage->moveIn(slot, rescued_[part.rescued].data());
      if (part.copy == none) part.storage->remove(slot);
    } else if (part.isLost) {
      part.storage->copyIn(slot, &bytes_[part.copy]);
    }
  }
  slots_->reset(slot, entity.word, entity.birth);
  if ((entity.word & aliveBit) != 0) reshaped_.push_back(slot);
}

std::span<const std::uint32_t> Journal::undo() {
  reshaped_.clear();
  for (const Copied& entity : entities_) {
    if (entity.isReshaped) putBackComponents(entity);
    for (const Part& part : std::span(parts_).subspan(entity.first, entity.end - entity.first)) {
      const Storage& storage = *part.storage;
      if (storage.trivial()) {
        storage.copyBytes(storage.address(entity.slot), &bytes_[part.copy]);
      } else if (part.copy != none) {
        copyFields(storage.type(), storage.address(entity.slot), objects_[part.copy].data());
        spareObjects_[storage.number()].push_back(std::move(objects_[part.copy]));
      }
    }
  }
  slots_->rollBack(mark_);
  if (entities_.size() > few) indices_ = {};
  entities_.clear();
  parts_.clear();
  bytesUsed_ = 0;
  objects_.clear();
  rescued_.clear();
  return reshaped_;
}

}  // namespace rondel::detail
