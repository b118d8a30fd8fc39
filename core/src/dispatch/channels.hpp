#pragma once

#include <deque>

#include "dispatch/channel.hpp"
#include "store/slots.hpp"
#include "store/store.hpp"

namespace rondel::detail {

/// The keywords of one world, and the bit that each handler has in every entity.
///
/// Only the types that are in use have bits, so a large registry costs nothing. When one comes into use or goes out of
/// it, the tables of its keywords are laid out anew, which takes a look at each entity that has a handler for those.
class Channels {
 public:
  Channels(WorldView& world, Slots& slots, Store& store) : world_(&world), slots_(&slots), store_(&store) {}

  [[nodiscard]] Channel* find(Name keyword) const { return find(keyword.hash()); }
  [[nodiscard]] Channel* find(std::uint64_t keyword) const { return byName_.find(keyword); }
  /// Makes it if need be. A `payload` must be the keyword's, and becomes so if it has none yet.
  Channel& get(Name keyword, const TypePtr& payload = {});
  /// The channel that lists who hears this one as that value, which must be an entity. It makes it if need be.
  Channel& byValue(Channel& channel, Symbol value);
  /// A channel that has no keyword, and only lists guests.
  Channel& addList() { return channels_.emplace_back(); }
  [[nodiscard]] std::deque<Channel>& all() { return channels_; }

  /// Takes a registry's keywords. `learnHandlers` takes its handlers and fusions, after the store has learnt of them.
  void learnKeywords(const Registry& registry);
  void learnHandlers(const Registry& registry);

  /// Must come before a storage gets its first page.
  void use(std::span<Storage* const> storages);
  /// Takes the bits from the types that have no page left.
  void dropUnused();

  /// Changes whenever any bit changes its meaning.
  [[nodiscard]] std::uint64_t layout() const { return layout_; }
  /// Works out every entity's bits, and the concerns that its components give it.
  void setAllBits();
  /// Takes one handler out of an entity's table.
  static void clearBit(const Channel& channel, const HandlerInfo& handler, std::uint32_t slot);
  /// Frees the tables that were replaced while a dispatch was running. None may be running now.
  void freeOldTables() { oldTables_.clear(); }
  [[nodiscard]] bool hasOldTables() const { return !oldTables_.empty(); }

  void validate() const;

 private:
  void layOutChannelsOf(std::span<Storage* const> storages);
  void setPayload(Channel& channel, const TypePtr& payload);
  void layOut(Channel& channel);
  void addTable(Channel& channel, std::span<const Step> steps);
  static void writeBits(const HandlerTable& table, bool on);

  WorldView* world_;
  Slots* slots_;
  Store* store_;
  std::deque<Channel> channels_;
  KeyTable<Channel*> byName_;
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
