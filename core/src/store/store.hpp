#pragma once

#include <deque>
#include <rondel/core/detail/world_view.hpp>
#include <rondel/core/registry.hpp>

#include "state/tables.hpp"
#include "store/storage.hpp"

namespace rondel::detail {

/// The concern that an entity has if it hears this keyword, or 0.
SlotWord concernOf(Name keyword);

/// All the components of one world: a storage for each type, and for each page the storages that have memory there.
class Store {
 public:
  /// `registry` is the world's, for messages.
  Store(WorldView& world, const Registry& registry, Tables& tables)
      : world_(&world), registry_(&registry), tables_(&tables) {}

  /// Gives each of the registry's components a storage, of its latest revision. New ones come in this order, and
  /// then by name.
  void learn(std::span<const TypePtr> order = {});
  /// The type of each storage, by its number. Worlds whose lists agree can share all their tables.
  [[nodiscard]] const std::shared_ptr<const std::vector<TypePtr>>& types() const { return types_; }
  [[nodiscard]] Storage& numbered(std::uint32_t number) const { return *byNumber_[number]; }

  [[nodiscard]] std::deque<Storage>& storages() { return storages_; }
  [[nodiscard]] const std::deque<Storage>& storages() const { return storages_; }
  /// Throws `Error` if there is none.
  [[nodiscard]] Storage& storage(Name component) const;
  /// The storage of that type's name. For a component from a file, it may be of another revision, with other fields.
  [[nodiscard]] Storage& storage(const TypeInfo& type) const;
  /// Whether its name is registered, and it is no standard component that the game's own has replaced.
  [[nodiscard]] bool knows(const TypeInfo& type) const;

  /// The storages that have memory for a page, in the order of their names. An entity's components are among them, and
  /// so are those that they cover.
  [[nodiscard]] std::span<Storage* const> onPage(std::uint32_t page) const {
    return page < onPage_.size() ? std::span<Storage* const>(onPage_[page]) : std::span<Storage* const>();
  }
  /// Calls `visit(storage)` for each of an entity's components, in the order of their names. It may attach and remove.
  template <class Visit>
  void forComponents(std::uint32_t slot, Visit visit) const {
    const std::uint32_t page = pageOf(slot);
    if (page >= onPage_.size()) return;
    for (std::size_t index = 0; index < onPage_[page].size(); ++index) {
      Storage* storage = onPage_[page][index];
      if ((storage->pages[page].present & bitOf(slot)) == 0 || storage->isCover()) continue;
      visit(*storage);
      while (onPage_[page][index] != storage) ++index;
    }
  }

  /// Asks for a sweep if most of a large store's pages are empty. It looks by itself whenever the store has doubled.
  void lookForWaste();
  void askForSweep() { sweepWanted_ = true; }
  [[nodiscard]] bool wantsSweep() const { return sweepWanted_; }
  /// Frees the pages that are empty. No handler or loop may be running, as it might point into one.
  void sweep();

  /// A storage tells of each page that it gains or gives up, and of each change to its `pages` or `inUse`.
  void notePage(Storage& storage, std::uint32_t page, bool gained);
  void noteDirectory(const Storage& storage);

  /// Lets anyone have a pointer to write through, with no note, until the storage is watched.
  void lendAll(Storage& storage);
  void watch(Storage& storage);
  [[nodiscard]] std::span<Storage* const> watchedStorages() const { return watched_; }

  /// Those whose type has a vital field.
  [[nodiscard]] std::span<Storage* const> vital() const { return vital_; }
  /// Takes an entity's vital fields that are empty as known, as its death has been sent.
  void noteDeath(std::uint32_t slot) const;

  /// Whether even a quiet destroy must look for durations and the like.
  bool hasSlotExtras = false;
  /// Whether any type has an `onLink`, and whether any has an `onDetach`.
  bool hasLinkHooks = false;
  bool hasDetachHooks = false;

  void validate() const;

 private:
  /// Less than this is not worth freeing, and a small world that fills and empties in turn never allocates.
  static constexpr std::size_t smallBytes = std::size_t{1} << 20U;

  WorldView* world_;
  const Registry* registry_;
  Tables* tables_;
  std::vector<std::vector<Storage*>> onPage_;
  std::deque<Storage> storages_;
  std::vector<Storage*> byNumber_;
  std::vector<Storage*> vital_;
  std::vector<Storage*> watched_;
  std::shared_ptr<const std::vector<TypePtr>> types_;
  /// Of all the pages that storages have.
  std::size_t bytes_ = 0;
  std::size_t nextLookAt_ = smallBytes;
  bool sweepWanted_ = false;
};

}  // namespace rondel::detail
