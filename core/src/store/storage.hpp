#pragma once

#include <cassert>
#include <cstring>
#include <optional>
#include <rondel/core/detail/storage_view.hpp>
#include <vector>

#include "reflect/types.hpp"
#include "store/page_pool.hpp"
#include "store/paged_array.hpp"

namespace rondel::detail {

class Store;

/// The moved priorities of one component, sorted by keyword. The instances of a prefab share them.
using SharedPriorities = std::shared_ptr<const std::vector<Priority>>;

/// Owns all the components of one type in one world. A page is allocated when first needed, and never moves.
///
/// A removed component *lingers* until `dispose`, so that a handler which is running can still use it.
class Storage : public StorageView {
 public:
  Storage(Store& store, TypePtr type, std::uint32_t number);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  [[nodiscard]] const TypeInfo& type() const { return *type_; }
  [[nodiscard]] const TypePtr& typePtr() const { return type_; }
  [[nodiscard]] std::uint32_t number() const { return number_; }
  [[nodiscard]] bool runsUserDestructors() const { return !trivial_ && type_->definition.isNull(); }
  [[nodiscard]] bool lingers(std::uint32_t slot) const { return lingering_.has(slot); }
  [[nodiscard]] bool hasHooks() const { return type_->onAttach != nullptr || type_->onDetach != nullptr; }
  [[nodiscard]] bool trivial() const { return trivial_; }
  [[nodiscard]] bool modifies() const { return !type_->modifiers.empty() || type_->listModifiers != nullptr; }
  /// The concerns that an entity gets by having one.
  [[nodiscard]] SlotWord entityConcerns() const { return entityConcerns_; }

  /// Each gives a slot that has no component one, or throws and changes nothing.
  void copyIn(std::uint32_t slot, const void* from) {
    assert(!has(slot) && !lingers(slot));
    std::byte* object = reserve(slot);
    if (trivial_) {
      copyBytes(object, from);
    } else {
      copyObject(*type_, object, from);
    }
    pages[pageOf(slot)].present |= bitOf(slot);
  }
  void moveIn(std::uint32_t slot, void* from) {
    assert(!has(slot));
    std::byte* object = reserve(slot);
    if (trivial_) {
      copyBytes(object, from);
    } else if (lingering_.has(slot)) {
      type_->lifetime.assign(*type_, object, from);
      lingering_.remove(slot);
    } else {
      type_->lifetime.move(*type_, object, from);
    }
    pages[pageOf(slot)].present |= bitOf(slot);
  }
  /// Returns where the slot's component is or will be.
  std::byte* reserve(std::uint32_t slot) {
    if (pageOf(slot) >= pages.size() || pages[pageOf(slot)].data == nullptr) [[unlikely]] {
      addPage(pageOf(slot));
    }
    return address(slot);
  }
  /// Of a trivial type. A call to memcpy costs more than copying a typical component.
  void copyBytes(std::byte* object, const void* from) const {
    if (stride == 8) {
      std::memcpy(object, from, 8);
    } else if (stride == 16) {
      std::memcpy(object, from, 16);
    } else {
      std::memcpy(object, from, stride);
    }
  }

  /// Gives an existing component new fields.
  void replace(std::uint32_t slot, void* from) const;

  void remove(std::uint32_t slot) {
    if (!trivial_) lingering_.add(slot);
    pages[pageOf(slot)].present &= ~bitOf(slot);
    expiries.erase(slot);
    asleep.remove(slot);
  }
  /// Runs the destructor of a component that lingers, if one does.
  void dispose(std::uint32_t slot) {
    if (lingering_.remove(slot)) type_->lifetime.destroy(*type_, address(slot));
  }
  /// Makes every component one of a new revision of the type.
  void redefine(TypePtr type);
  /// `value`, or if that is of another revision, a copy that fits.
  [[nodiscard]] Instance fitted(Instance value) const {
    return sameType(*value.type(), *type_) ? std::move(value) : converted(*value.type(), value.data(), type_);
  }
  /// Destroys all, and keeps the pages.
  void clear();
  /// Gives up the pages that hold no component. None may linger.
  void releaseEmptyPages();

  /// Calls `visit(slot)` for each component, in slot order.
  template <class Visit>
  void forEach(Visit visit) const {
    for (std::uint32_t page = 0; page < pages.size(); ++page) forSlots(page, present(page), visit);
  }
  [[nodiscard]] std::optional<double> expiry(std::uint32_t slot) const {
    const double* time = expiries.find(slot);
    return time != nullptr ? std::optional(*time) : std::nullopt;
  }
  [[nodiscard]] std::span<const Priority> prioritiesAt(std::uint32_t slot) const {
    const SharedPriorities* moved = priorities.find(slot);
    return moved != nullptr ? std::span<const Priority>(**moved) : std::span<const Priority>();
  }

  /// The world time at which each timed component is removed. `Clock` sets them.
  PagedArray<double> expiries;
  /// The components that have nothing to do in an update until `Clock` wakes them.
  SlotSet asleep;
  /// `Channels` sets them.
  PagedArray<SharedPriorities> priorities;
  /// The components whose attach hook has had its turn, and whose detach hook has not.
  SlotSet hooked;
  /// Whether its handlers have bits. They get them before it gets a page, and lose them after it has lost its last.
  bool inUse = false;
  bool wasEverInUse = false;

 private:
  void setType(TypePtr type);
  void showDirectory();
  void addPage(std::uint32_t page);

  Store* store_;
  bool trivial_ = false;
  std::uint32_t number_;
  SlotWord entityConcerns_ = 0;
  TypePtr type_;
  std::vector<Page> directory_;
  Page noPage_;
  PagePool memory_;
  SlotSet lingering_;
};

/// Every `StorageView` is of a storage, but for the empty ones of listeners and of types that are not registered.
inline Storage& wholeStorage(const StorageView& view) {
  return const_cast<Storage&>(static_cast<const Storage&>(view));
}

}  // namespace rondel::detail
