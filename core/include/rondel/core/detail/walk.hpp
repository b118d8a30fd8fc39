#pragma once

#include <rondel/core/detail/dispatch.hpp>

namespace rondel::detail {

/// One loop over entities, in slot order. Each turn counts as a dispatch, and entities spawned meanwhile are left out.
class Walk {
 public:
  explicit Walk(Runtime& world);
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;
  ~Walk();

  /// Calls `visit(page, due)` until no slot is left that `select(page)` gives. `visit` takes turns from the low end of
  /// `due`, at least one, and returns the places still to come. It must return once `disturbed()`.
  template <class Select, class Visit>
  void run(std::size_t pageCount, Select select, Visit visit) {
    for (std::uint32_t page = 0; page < pageCount; ++page) {
      for (Mask ahead = fullPage; ahead != 0;) {
        Mask due = select(page) & ahead;
        if (world_->births != firstBirth_) due &= ~newborn(page);
        if (due == 0) break;
        ahead = visit(page, due);
        if (disturbed()) hold_.flush();
      }
    }
    hold_.leave();
  }

  /// A `visit` that calls `turn(place)` for each place in `due`.
  template <class Turn>
  [[gnu::always_inline]] Mask takeTurns(Mask due, Turn turn) const {
    if (due == fullPage) return takeTurns(0, pageSize, turn);
    for (; due != 0; due &= due - 1) {
      const std::uint32_t place = firstPlace(due);
      turn(place);
      if (disturbed()) return placesAfter(place);
    }
    return 0;
  }

  /// The same for the places from `first` to before `end`.
  template <class Turn>
  [[gnu::always_inline]] Mask takeTurns(std::uint32_t first, std::uint32_t end, Turn turn) const {
    if (disturbed()) {
      turn(first);
      return placesAfter(first);
    }
    // If `turn` only touches components, the compiler now drops the test and is left with a plain counted loop.
    for (std::size_t place = first; place < end; ++place) {
      turn(static_cast<std::uint32_t>(place));
      if (disturbed()) return placesAfter(static_cast<std::uint32_t>(place));
    }
    return 0;
  }

  [[nodiscard]] bool disturbed() const { return world_->pending != Pending::no; }

 private:
  [[nodiscard]] Mask newborn(std::uint32_t page) const;

  Runtime* world_;
  Hold hold_;
  std::uint32_t firstBirth_;
};

/// Calls `turn(handle)` for each entity that listens to the keyword.
template <class Turn>
void forAudience(Runtime& world, Name keyword, Turn turn) {
  const Channel* channel = world.channels.find(keyword.hash());
  if (channel == nullptr || channel->isSilent()) return;
  // The world entity's `update` is the passes, which only `World::update` starts.
  const Mask firstPage = keyword == Name("update") ? placesAfter(0) : fullPage;
  Walk walk(world);
  walk.run(
      world.slots.size() / pageSize,
      [&](std::uint32_t page) { return channel->audience(page) & (page == 0 ? firstPage : fullPage); },
      [&](std::uint32_t page, Mask due) {
        return walk.takeTurns(due, [&](std::uint32_t place) { turn(world.handleAt(page * pageSize + place)); });
      });
}

/// Starts to fetch the slot of `far`, and the components of `near`, whose slot was fetched `prefetchLead` turns ago.
void prefetchAhead(const Runtime& world, Handle near, Handle far, std::uint64_t keyword);
inline constexpr std::size_t prefetchLead = 8;

struct IgnoreResults {
  void operator()(const auto&... /*results*/) const {}
};

}  // namespace rondel::detail
