#pragma once

#include <cstring>
#include <rondel/core/detail/runtime.hpp>
#include <vector>

#include "reflect/types.hpp"
#include "store/timers.hpp"

namespace rondel::detail {

/// Owns all the components of one type in one world. A page is allocated when first needed, and never moves.
///
/// A removed component *lingers* until `dispose`, so that a handler which is running can still use it.
class Storage : public Pool {
 public:
  Storage(TypePtr type, std::uint32_t number);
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

  /// Each gives a slot that has no component one, or throws and changes nothing.
  void copyIn(std::uint32_t slot, const void* from) {
    std::byte* object = reserve(slot);
    if (trivial_) {
      copyBytes(object, from);
    } else {
      copyObject(*type_, object, from);
    }
    pages[pageOf(slot)].present |= bitOf(slot);
  }
  void moveIn(std::uint32_t slot, void* from) {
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
  /// Gives an existing component new fields.
  void replace(std::uint32_t slot, void* from) const;

  void remove(std::uint32_t slot) {
    if (!trivial_) lingering_.add(slot);
    pages[pageOf(slot)].present &= ~bitOf(slot);
    if (everTimed) timers.clear(slot);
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

  /// Takes its place in the cache, unless another has it.
  void enter(Cache<CachedPool>& cache);
  /// Says that adding or removing this component takes one shape quietly to another.
  void noteQuietChange(std::uint32_t from, std::uint32_t to);
  void forgetQuietChanges() {
    quietChanges_.clear();
    quietChanges = {};
  }

  Timers timers;
  /// The components whose attach hook has had its turn, and whose detach hook has not.
  SlotSet hooked;

 private:
  void addPage(std::uint32_t page);

  // A call to memcpy costs more than copying a typical component.
  void copyBytes(std::byte* object, const void* from) const {
    if (stride == 8) {
      std::memcpy(object, from, 8);
    } else if (stride == 16) {
      std::memcpy(object, from, 16);
    } else {
      std::memcpy(object, from, stride);
    }
  }

  bool trivial_;
  std::uint32_t number_;
  TypePtr type_;
  std::vector<Page> directory_;
  std::vector<std::uint32_t> quietChanges_;
  /// The world's cache holds a copy of `pages` here, if it has room for this type.
  std::span<Page>* cachedPages_ = nullptr;
  std::vector<Memory> chunks_;
  std::span<std::byte> spare_;
  std::size_t pagesMade_ = 0;
  SlotSet lingering_;
};

/// Every `Pool` is a storage, but for the empty one of types that are not registered.
inline Storage& storageOf(const Pool& pool) { return const_cast<Storage&>(static_cast<const Storage&>(pool)); }

}  // namespace rondel::detail
