#pragma once

// What a match and a mirror both need to tell a view of events and of entities.

#include <deque>
#include <rondel/cue.hpp>

#include "lifecycle/world_data.hpp"

namespace rondel::detail {

/// Throws `Error` if the world does not know a keyword, and knows one that is nearly that.
void refuseMisspelt(WorldData& world, Symbol keyword);

/// Hears each event of a keyword when all handlers have run, for as long as it lives. It may outlive the world.
class EventTap {
 public:
  using Hear = std::function<void(Cue<>)>;

  EventTap(World& world, Symbol keyword, TypeGetter payload, Hear hear);
  EventTap(const EventTap&) = delete;
  EventTap& operator=(const EventTap&) = delete;
  ~EventTap();

 private:
  Entity holder_;
  Symbol keyword_;
  Listener listener_;
  /// The listener owns it, so it goes with the world.
  std::weak_ptr<Hear> hear_;
};

/// Knows which entities a view has been told of, and holds what it is still to be told.
class ViewTeller {
 public:
  explicit ViewTeller(WorldData& world) : world_(&world) {}

  void onTurnover(std::function<void(const Turnover&)> function) { turnoverFunctions_.push_back(std::move(function)); }
  /// Notes the entities that are new. Two are taken for the same if they have one handle, and were new with the same
  /// fields at the same `moment`.
  void look(std::uint64_t moment);
  /// At a moment like no other.
  void look() { look(--otherMoment_); }
  /// Goes back to a snapshot, to play on from there. Afterwards no entity that it has brought in or taken something
  /// from passes for a known one.
  void goBack(const Snapshot& snapshot);

  /// The function must last as long as this.
  void addCue(const CueFunction& function, Cue<> cue) { cues_.emplace_back(&function, std::move(cue)); }
  /// Tells of the turnover, and then the cues. If a function throws, the rest wait for the next call.
  void tell();

 private:
  struct Sighting {
    /// 0 if the slot has no entity.
    std::uint32_t generation = 0;
    Symbol kind{};
    std::uint64_t likeness = 0;
    /// One whose birth changes is looked at anew.
    std::uint32_t birth = 0;

    friend bool operator==(const Sighting& a, const Sighting& b) {
      return a.generation == b.generation && a.kind == b.kind && a.likeness == b.likeness;
    }
  };

  [[nodiscard]] std::uint64_t likenessOf(std::uint32_t slot, std::uint64_t moment) const;
  [[nodiscard]] std::vector<std::uint32_t> slotsWithViewsOwn() const;
  Turnover takeTurnover();

  WorldData* world_;
  std::deque<std::function<void(const Turnover&)>> turnoverFunctions_;
  /// Both by slot.
  std::vector<Sighting> seen_;
  std::vector<Sighting> told_;
  /// Counts down, so that it is no frame's moment.
  std::uint64_t otherMoment_ = 0;
  std::deque<std::pair<const CueFunction*, Cue<>>> cues_;
};

/// Refuses a call from within another, which the step or a view could make.
class OneAtATime {
 public:
  OneAtATime(bool& isBusy, std::string_view call);
  OneAtATime(const OneAtATime&) = delete;
  OneAtATime& operator=(const OneAtATime&) = delete;
  ~OneAtATime() { *isBusy_ = false; }

 private:
  bool* isBusy_;
};

}  // namespace rondel::detail
