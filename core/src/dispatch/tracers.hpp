#pragma once

#include <rondel/core/detail/inspection.hpp>
#include <rondel/core/trace.hpp>
#include <vector>

namespace rondel::detail {

/// Those who watch one world.
class Tracers {
 public:
  explicit Tracers(const WorldView& world) : world_(&world) {}

  void add(Tracer& tracer);
  void remove(const Tracer& tracer);
  void clear() { watchers_.clear(); }
  /// In a preview, only those count that were added in it.
  [[nodiscard]] bool empty() const { return watchers_.empty() || !hears(watchers_.back()); }
  [[nodiscard]] bool hasAny() const { return !watchers_.empty(); }
  /// After a preview: those that it has added and not removed go on outside it.
  void leavePreview();
  void narrow(const Tracer& tracer, Interest interest);
  [[nodiscard]] Mask interestIn(std::uint32_t page, Name keyword) const;
  void followWrites(const Tracer& tracer, WriteFollower follower);
  [[nodiscard]] bool anyFollowsWrites() const;
  void tellOfWrite(Handle entity) const;
  /// The number of the latest entry.
  [[nodiscard]] std::uint64_t told() const { return told_; }

  /// The latest to be added hears first.
  void tell(TraceEntry entry) const;
  /// Whether a call made now comes from the game itself, perhaps in a loop over entities, and not from a handler or a
  /// hook.
  [[nodiscard]] bool gameIsCalling() const;
  [[nodiscard]] bool isInOwnWork() const { return ownWork_ != 0; }
  /// Whether a tracer is being told of something now.
  [[nodiscard]] bool isTelling() const { return telling_ != 0; }
  /// Tells of a call, if it is such a one.
  void tellOfCall(const TraceEntry& entry) const {
    if (!empty() && gameIsCalling()) tell(entry);
  }

  /// Marks work that the world does by itself, an update or a run of the queue, for as long as it lives.
  class OwnWork {
   public:
    explicit OwnWork(Tracers& tracers) : tracers_(&tracers) { ++tracers.ownWork_; }
    OwnWork(const OwnWork&) = delete;
    OwnWork& operator=(const OwnWork&) = delete;
    ~OwnWork() { --tracers_->ownWork_; }

   private:
    Tracers* tracers_;
  };

 private:
  struct Watcher {
    Tracer* tracer = nullptr;
    /// Empty if it wants to see all.
    Interest interest{};
    WriteFollower follower{};
    /// `WorldView::previews` when it was added.
    std::uint64_t previews = 0;
  };

  [[nodiscard]] bool hears(const Watcher& watcher) const { return watcher.previews == world_->previews; }

  const WorldView* world_;
  std::vector<Watcher> watchers_;
  int ownWork_ = 0;
  mutable int telling_ = 0;
  mutable std::uint64_t told_ = 0;
};

}  // namespace rondel::detail
