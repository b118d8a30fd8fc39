#pragma once

#include <cassert>
#include <cstring>
#include <optional>
#include <rondel/core/detail/storage_view.hpp>
#include <vector>

#include "reflect/types.hpp"
#include "state/packed_table.hpp"
#include "state/slot_table.hpp"
#include "store/page_pool.hpp"

namespace rondel::detail {

class Store;

/// The count of one handler's periods on one entity.
struct Period {
  /// The world time from which it counts, and how many periods have ended since.
  double since = 0;
  double done = 0;
  /// Only if a field has its seconds: what they were for the periods that are `done`, or 0 since a change.
  double length = 0;
  /// The time for which the clock holds a timer, or NaN while the running update has it in hand. This is no state.
  double timer = 0;
};

constexpr unsigned bitOf(Scope scope) { return 1U << static_cast<unsigned>(scope); }
/// The scopes that change when an entity gets another parent.
inline constexpr unsigned familyScopes = bitOf(Scope::parent) | bitOf(Scope::children) | bitOf(Scope::siblings);

/// Owns all the components of one type in one world. A page is allocated when first needed, and never moves.
///
/// A removed component *lingers* until `dispose`, so that a handler which is running can still use it.
class Storage : public StorageView {
 public:
  Storage(Store& store, TypePtr type, std::uint32_t number, TableName tables, bool isCover = false);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  [[nodiscard]] const TypeInfo& type() const { return *type_; }
  [[nodiscard]] const TypePtr& typePtr() const { return type_; }
  [[nodiscard]] std::uint32_t number() const { return number_; }
  [[nodiscard]] bool runsUserDestructors() const { return !trivial_ && type_->definition.isNull() && !type_->isTame; }
  [[nodiscard]] bool lingers(std::uint32_t slot) const { return lingering_.has(slot); }
  [[nodiscard]] bool hasHooks() const { return hasHooks_; }
  [[nodiscard]] bool trivial() const { return trivial_; }
  [[nodiscard]] bool modifies() const { return modifies_; }
  [[nodiscard]] bool hasPeriods() const { return !periods.empty(); }
  [[nodiscard]] bool hasVital() const { return type_->onEmptied != nullptr; }
  /// Those of the `familyScopes` in which it modifies.
  [[nodiscard]] unsigned modifiedScopes() const { return modifiedScopes_; }
  /// Whether it holds the lasting components that timed ones cover. Those are nobody's components meanwhile.
  [[nodiscard]] bool isCover() const { return isCover_; }
  /// That storage for its type, which `makeCovered` makes if there is none.
  [[nodiscard]] Storage* covered() const { return covered_.get(); }
  Storage& makeCovered();
  [[nodiscard]] bool covers(std::uint32_t slot) const { return covered_ && covered_->has(slot); }
  /// The concerns that an entity gets by having one.
  [[nodiscard]] SlotWord entityConcerns() const { return entityConcerns_; }

  /// Makes every spawn, destroy, attach and remove of one take the long way.
  void forbidQuietChanges();
  /// The slots of a page to whose components C++ code may hold a pointer to write through.
  [[nodiscard]] Mask mayBeHeld(std::uint32_t page) const {
    return allLent || lendsItself_ ? fullPage : lent.page(page);
  }
  [[nodiscard]] bool isEmptied(std::uint32_t slot) const {
    return detail::isEmptied(bitsAt<double>(address(slot) + type_->vitalOffset));
  }
  [[nodiscard]] Mask emptiedAmong(std::uint32_t page, Mask places) const;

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

  /// As `copyObject` makes it.
  [[nodiscard]] Instance copyAt(std::uint32_t slot) const;
  /// Gives an existing component new fields.
  void replace(std::uint32_t slot, void* from) const;

  void remove(std::uint32_t slot) {
    if (!trivial_) lingering_.add(slot);
    pages[pageOf(slot)].present &= ~bitOf(slot);
    if (isTimed || isWatched || hasPeriods()) forget(slot);
  }
  /// Drops what is kept about a component that is gone.
  void forget(std::uint32_t slot);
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
  /// Destroys all, and keeps the pages and the tables.
  void clear();
  /// Gives up the pages that hold no component. None may linger.
  void releaseEmptyPages();

  /// Calls `visit(slot)` for each component, in slot order.
  template <class Visit>
  void forEach(Visit visit) const {
    for (std::uint32_t page = 0; page < pages.size(); ++page) forSlots(page, present(page), visit);
  }
  [[nodiscard]] std::optional<double> expiry(std::uint32_t slot) const {
    return expiries.used.has(slot) ? std::optional(expiries.at(slot)) : std::nullopt;
  }

  /// The world time at which each timed component is removed. `Clock` sets them, and the periods too.
  PackedTable<double> expiries;
  /// By the index of their handler, up to the last that has one.
  std::vector<std::unique_ptr<PackedTable<Period>>> periods;
  /// The components whose attach hook has had its turn, and whose detach hook has not.
  SlotSet hooked;
  /// Those that are a stat's, or that a modifier has read.
  SlotSet watched;
  /// Those to which a pointer to write through has been given out while the storage `isWatched`.
  SlotSet lent;
  /// Those whose vital field was not empty at the last look. Each has had a look before anything but a tame handler
  /// could write to it.
  SlotSet nonEmpty;
  /// Whether any of its handlers needs `Subscriptions` for each entity.
  bool subscribes = false;
  /// Whether its handlers have bits. They get them before it gets a page, and lose them after it has lost its last.
  bool inUse = false;
  bool wasEverInUse = false;

 private:
  void setType(TypePtr type);
  void clearOwn();
  void showDirectory();
  void addPage(std::uint32_t page);

  Store* store_;
  TableName tables_;
  bool trivial_ = false;
  bool hasHooks_ = false;
  bool modifies_ = false;
  bool isCover_;
  /// Whether a function of its own, or a constructor, may have kept `this`.
  bool lendsItself_ = false;
  unsigned modifiedScopes_ = 0;
  std::unique_ptr<Storage> covered_;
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
