#pragma once

#include <deque>

#include "dispatch/channel.hpp"
#include "store/priorities.hpp"
#include "store/slots.hpp"
#include "store/store.hpp"

namespace rondel::detail {

/// The keywords of one world, and the bit that each handler has in every entity.
///
/// Only the types that are in use have bits, so a large registry costs nothing. When one comes into use or goes out of
/// it, the tables of its keywords are laid out anew, which takes a look at each entity that has a handler for those.
class Channels {
 public:
  Channels(WorldView& world, Slots& slots, Tables& tables, const MovedPriorities& priorities)
      : slab(tables.named("$subscribers")),
        world_(&world),
        slots_(&slots),
        tables_(&tables),
        priorities_(&priorities) {}

  [[nodiscard]] Channel* find(Name keyword) const { return find(keyword.hash()); }
  [[nodiscard]] Channel* find(std::uint64_t keyword) const { return byName_.find(keyword); }
  /// Makes it if need be. A `payload` must be the keyword's, and becomes so if it has none yet.
  Channel& get(Name keyword, const TypePtr& payload = {});
  /// One more than the index of that value in `Channel::byValue`, which it adds if need be, or 0 for no value.
  std::uint32_t valueOf(Channel& channel, Symbol value);
  static SubscriberLists& listsOf(Channel& channel, Scope of, std::uint32_t value);
  [[nodiscard]] std::deque<Channel>& all() { return channels_; }
  /// In the order declared.
  [[nodiscard]] std::span<HandlerStep> handlersOf(const Storage& storage) { return byStorage_[storage.number()]; }

  /// Takes a registry's keywords. `learnHandlers` takes its handlers and fusions, after the store has learnt of them.
  /// Unless some type has been defined anew, the steps that it has stay as they are.
  void learnKeywords(const Registry& registry);
  void learnHandlers(const Registry& registry, bool redefines);

  /// Must come before a storage gets its first page.
  void use(std::span<Storage* const> storages);
  /// Takes the bits from the types that have no page left.
  void dropUnused();

  /// Changes whenever any bit changes its meaning, or a handler overflows.
  [[nodiscard]] std::uint64_t layout() const { return layout_; }
  /// Works out the bits of one live entity, or of all, and the concerns that its components give it.
  void setBits(std::uint32_t slot);
  void setAllBits();
  /// Frees the tables that were replaced while a dispatch was running. None may be running now.
  void freeOldTables() { oldTables_.clear(); }
  [[nodiscard]] bool hasOldTables() const { return !oldTables_.empty(); }

  void validate() const;

  /// Where the lists of several subscribers lie.
  Slab<Subscriber> slab;

 private:
  /// Calls `visit(slot)` for each entity that has this step in its table.
  template <class Visit>
  void forHolders(const Step& step, Visit visit) const;
  void addSteps(Storage& storage);
  void overflow(HandlerStep& step);
  void layOut(Channel& channel);
  void writeBits(const HandlerTable& table, bool on);

  WorldView* world_;
  Slots* slots_;
  Tables* tables_;
  const MovedPriorities* priorities_;
  std::deque<Channel> channels_;
  KeyTable<Channel*> byName_;
  std::vector<std::vector<HandlerStep>> byStorage_;
  std::vector<Fusion> fusions_;
  /// By column, the bits that no table has.
  std::vector<Mask> freeBits_{handlerBitsOfSlot};
  std::vector<std::unique_ptr<HandlerTable>> oldTables_;
  std::uint64_t layout_ = 0;
  /// Types that have come into use for the first time since the last sweep, and those that were in use after it.
  std::size_t newInUse_ = 0;
  std::size_t keptInUse_ = 0;
};

/// Chooses how a table's steps are run, given the fusions that there are for any keyword.
void chooseRunner(const WorldView& world, HandlerTable& table, std::span<const Fusion> fusions);

}  // namespace rondel::detail
