#pragma once

#include <rondel/core/detail/dispatch.hpp>
#include <rondel/core/detail/first_exception.hpp>

namespace rondel::detail {

/// Who listens to a keyword.
struct Audience {
  /// The storage of each handler in its table.
  std::vector<const StorageView*> storages{};
  /// The entities that have subscribers for it.
  const SlotSet* subscribed = nullptr;
  /// Those who hear it on all entities, who are kept at slot 0, and whether any have heard it by a value of its
  /// payload. Neither puts an entity in the audience.
  const SlotSet* common = nullptr;
  bool isHeardByValue = false;

  [[nodiscard]] bool empty() const { return storages.empty() && subscribed->pageCount() == 0; }
  /// The slots of a page that listen, leaving out one handler of `except`.
  [[nodiscard]] Mask on(std::uint32_t page, const StorageView* except = nullptr) const {
    Mask mask = subscribed->page(page);
    for (const StorageView* storage : storages) {
      if (storage == except) {
        except = nullptr;
      } else {
        mask |= storage->present(page);
      }
    }
    return mask;
  }
};

/// Null if nothing in this world has handled, declared or listened to the keyword.
const Audience* findAudience(WorldView& world, const Name& keyword);

/// One loop over entities, in slot order. Each turn counts as a dispatch, and entities spawned meanwhile are left out.
class Walk {
 public:
  /// What an exception in one turn does. A pass's own loop always goes on.
  enum class OnError : bool { stop, goOn };

  /// If it goes on, it throws the first exception at its end.
  explicit Walk(WorldView& world, OnError onError = OnError::stop);
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;
  ~Walk();

  /// Calls `visit(page, due)` until no slot is left that `select(page)` gives. `visit` takes turns from the low end of
  /// `due`, at least one, and returns the places still to come. It must return once `disturbed()`.
  template <class Select, class Visit>
  void run(Select select, Visit visit) {
    const std::size_t pageCount = world_->pageCount();
    for (std::uint32_t page = 0; page < pageCount; ++page) {
      // Most pages are other prefabs', and a loop of its own passes over them in half the instructions.
      while (select(page) == 0 && page + 1 < pageCount) ++page;
      for (Mask ahead = fullPage; ahead != 0;) {
        Mask due = select(page) & ahead;
        if (world_->spawnsInLoops != earlierSpawns_) due &= ~spawnedSinceStart(page);
        if (due == 0) break;
        ahead = visit(page, due);
        if (disturbed()) finishTurn();
      }
    }
    finish();
  }

  template <class Turn>
  RONDEL_INLINE void takeTurn(Turn& turn, std::size_t place) {
    RONDEL_TRY { turn(place); }
    RONDEL_CATCH(failTurn())
  }

  /// A `visit` that calls `turn(place)` for each place in `due`. It does so from one place, so that even a large `turn`
  /// is inlined.
  template <class Turn>
  RONDEL_INLINE Mask takeSingleTurns(Mask due, Turn turn) {
    const Pending& pending = world_->pending;
    // Places mostly lie in stretches, and counting through one takes fewer instructions than finding each bit.
    while (due != 0) {
      const Mask beyond = due + lowestBit(due);
      const auto end = static_cast<std::size_t>(std::countr_zero(beyond));
      std::size_t place = firstPlace(due);
      do {
        takeTurn(turn, place);
        if (pending != Pending::nothing) [[unlikely]] {
          return placesAfter(static_cast<std::uint32_t>(place));
        }
      } while (++place != end);
      due &= beyond;
    }
    return 0;
  }

  /// A `visit` for a `turn` that may be vectorised. In a page with holes it goes from bit to bit, as a test of
  /// each slot would often be mispredicted.
  template <class Turn>
  RONDEL_INLINE Mask takeTurns(Mask due, Turn turn) {
    if (due == fullPage) return takeTurns(0, pageSize, turn);
    for (; due != 0; due &= due - 1) {
      takeTurn(turn, firstPlace(due));
      if (disturbed()) return placesAfter(firstPlace(due));
    }
    return 0;
  }

  /// `takeTurns`, for the places from `first` to before `end`.
  template <class Turn>
  RONDEL_INLINE Mask takeTurns(std::uint32_t first, std::uint32_t end, Turn turn) {
    if (disturbed()) {
      takeTurn(turn, first);
      return placesAfter(first);
    }
    // If `turn` only touches components, the compiler now drops the test and is left with a plain counted loop.
    for (std::size_t place = first; place < end; ++place) {
      takeTurn(turn, place);
      if (disturbed()) return placesAfter(static_cast<std::uint32_t>(place));
    }
    return 0;
  }

  /// Must come before the turns of `due` get references into these storages: to write through, for those whose bit is
  /// in `writable`. It returns the first of those turns that may now be taken in a row.
  template <class... Storages>
  RONDEL_INLINE Mask lend(std::uint32_t page, Mask due, unsigned writable, const Storages&... storages) {
    unsigned bit = 0;
    if (!(((writable >> bit++ & 1U) != 0 && storages.isWatched) || ...) && world_->directSlots != 0) [[likely]] {
      return due;
    }
    return lendWatched(page, due, writable, std::array<const StorageView*, sizeof...(Storages)>{&storages...});
  }
  /// Calls `use()` as the turn of a slot, whose components it may write to. It ends the row if that empties a vital
  /// field.
  template <class Use, class... T>
  RONDEL_INLINE void runTurn(std::uint32_t slot, Use use, T&... components) {
    scope_.frame().turn = Frame::Turn{slot + 1};
    if constexpr (((HasVital<T> && !std::is_const_v<T>) || ...)) {
      const bool wasEmptied = (hasEmptied(components) || ...);
      use();
      if (wasEmptied) [[unlikely]] {
        if (!(hasEmptied(components) || ...)) world_->pending = Pending::anything;
      } else if ((hasEmptied(components) || ...)) [[unlikely]] {
        world_->pending = Pending::anything;
      }
    } else {
      use();
    }
  }

  [[nodiscard]] bool disturbed() const { return world_->pending != Pending::nothing; }

 private:
  template <class T>
  static bool hasEmptied([[maybe_unused]] const T& component) {
    if constexpr (HasVital<T>) return isEmptied(component.*T::vital);
    return false;
  }
  Mask lendWatched(std::uint32_t page, Mask due, unsigned writable, std::span<const StorageView* const> storages);
  [[nodiscard]] Mask spawnedSinceStart(std::uint32_t page) const;
  /// Call it in a `catch`.
  RONDEL_NOINLINE RONDEL_COLD void failTurn();
  void finishTurn();
  void finish();

  WorldView* world_;
  bool goesOn_;
  DeferScope scope_;
  std::uint32_t earlierSpawns_;
  ChainErrors errors_;
};

/// The `writable` of `Walk::lend`.
template <class... T>
inline constexpr unsigned writableOf = [] {
  unsigned bits = 0;
  unsigned bit = 0;
  ((bits |= (std::is_const_v<T> ? 0U : 1U) << bit++), ...);
  return bits;
}();

/// The places of a page that come after all of `turns`.
constexpr Mask placesAfterAll(Mask turns) { return placesAfter(static_cast<std::uint32_t>(std::bit_width(turns)) - 1); }

/// Calls `turn(handle)`, which runs one chain, for each entity that `select(page)` gives.
template <class Select, class Turn>
void forSelected(WorldView& world, Select select, Turn turn) {
  Walk walk(world, Walk::OnError::goOn);
  walk.run(select, [&](std::uint32_t page, Mask due) {
    return walk.takeSingleTurns(due, [&](std::size_t place) { turn(world.handleAt(slotAt(page, place))); });
  });
}

/// Calls `turn(handle)` for each entity that listens to the keyword.
template <class Turn>
void forAudience(WorldView& world, Name keyword, Turn turn) {
  const Audience* audience = findAudience(world, keyword);
  if (audience == nullptr || audience->empty()) return;
  // The world entity's `update` is the passes, which only `World::update` starts.
  const Mask firstPage = keyword == Name("update") ? placesAfter(0) : fullPage;
  forSelected(world, [&](std::uint32_t page) { return audience->on(page) & (page == 0 ? firstPage : fullPage); }, turn);
}

/// Starts to fetch the slot of `later`, and the components of `sooner`, whose slot was fetched `prefetchLead` turns
/// ago.
void prefetchAhead(const WorldView& world, Handle sooner, Handle later, std::uint64_t keyword);
inline constexpr std::size_t prefetchLead = 8;

struct IgnoreResults {
  void operator()(const auto&... /*results*/) const {}
};

}  // namespace rondel::detail
