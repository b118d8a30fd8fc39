#pragma once

#include <map>
#include <optional>
#include <rondel/tools/recorder.hpp>
#include <rondel/tools/trace_log.hpp>

#include "library.hpp"

namespace rondel::c {

[[noreturn]] RONDEL_COLD void throwNotAlive(RondelEntity entity);
[[noreturn]] RONDEL_COLD void throwNotChangeable();

/// A world, with what the C interface keeps beside it.
struct HeldWorld {
  static constexpr const char* kind = "world";

  /// Stands on the world's stack of callbacks while one runs.
  struct Callback {
    explicit Callback(HeldWorld& held)
        : owner(&held), outer(std::exchange(held.innermost, this)), id(++held.callbacks) {}
    Callback(const Callback&) = delete;
    Callback& operator=(const Callback&) = delete;
    ~Callback() { owner->innermost = outer; }

    /// For a handler or a listener. It gives what that is to be called with.
    RondelEvent start(const Event<>& heard, Symbol heardKeyword, void* heardPayload = nullptr) {
      event = &heard;
      keyword = heardKeyword;
      payload = heardPayload;
      return {id, owner->id, handleToC(heard.self()), handleToC(heard.subject())};
    }
    /// Takes what it returned.
    static void check(const char* message) {
      if (message != nullptr) throw CallbackFailure(message);
    }

    HeldWorld* owner;
    Callback* outer;
    std::uint64_t id;
    /// For a handler or a listener. Only a handler has the payload, if there is one.
    const Event<>* event = nullptr;
    Symbol keyword{};
    void* payload = nullptr;
    /// For a modifier.
    detail::Contribution* terms = nullptr;
    /// For a function.
    std::optional<Value>* result = nullptr;
    /// Whether it must change nothing.
    bool isPure = false;
  };

  struct TurnoverCallback {
    const char* (*call)(const RondelTurnover*, void*);
    HostContext context;
  };

  HeldWorld(std::shared_ptr<LoadedFiles> from, const RondelWorldOptions& options);
  /// For a world that Rondel has made itself, as for a replay, while a callback runs in it.
  HeldWorld(std::shared_ptr<LoadedFiles> from, World& borrowed);
  HeldWorld(const HeldWorld&) = delete;
  HeldWorld& operator=(const HeldWorld&) = delete;
  ~HeldWorld();

  /// Gives it to `worlds`, and so its id.
  static HeldWorld& enter(std::unique_ptr<HeldWorld> held);

  /// Throws `Error` if it is null or stale.
  [[nodiscard]] RONDEL_INLINE Entity alive(RondelEntity entity) const {
    const Entity found = world.entity(handleFromC(entity));
    if (!found.alive()) throwNotAlive(entity);
    return found;
  }
  /// The zero entity if it is null. Throws `Error` if it is stale.
  [[nodiscard]] Entity aliveOrNull(RondelEntity entity) const { return handleFromC(entity) ? alive(entity) : Entity(); }
  /// Throws `Error` in a callback.
  void requireIdle() const;
  /// Throws `Error` in a modifier or a pure function.
  RONDEL_INLINE void requireChangeable() const {
    if (innermost != nullptr && innermost->isPure) throwNotChangeable();
  }

  RondelWorld id{};
  std::shared_ptr<LoadedFiles> library;
  /// Those of the load that it has last been brought into line with.
  std::shared_ptr<const IndexedLibrary> names;
  Callback* innermost = nullptr;
  /// How many have been called.
  std::uint64_t callbacks = 0;
  /// For `HostNumbers`, of each handler that is running.
  std::vector<double> numbersBefore;
  std::unique_ptr<World> owned;
  World& world;
  detail::WorldView* view;
  std::optional<TraceLog> trace;
  std::optional<Recorder> recorder;
  /// Why the recording has ended early, if it has.
  std::string recordingFault;
  std::shared_ptr<const TurnoverCallback> onTurnover;
  /// An `Inspector`, in a build that has one.
  std::shared_ptr<void> inspector;
  /// The ids of what must not outlive it, each with the way to free that.
  std::map<std::uint64_t, void (*)(std::uint64_t)> dependents;
};

extern constinit IdTable<HeldWorld> worlds;

/// `attempt`, for `work(HeldWorld&)`.
template <class Work>
RONDEL_INLINE bool inWorld(const char* function, RondelWorld world, Work work) noexcept {
  return attempt(function, [&]() RONDEL_INLINE_LAMBDA { work(worlds.at(world.id)); });
}

/// `inWorld`, for work that changes its state or rolls its dice.
template <class Work>
RONDEL_INLINE bool changeWorld(const char* function, RondelWorld world, Work work) noexcept {
  return inWorld(function, world, [&](HeldWorld& held) RONDEL_INLINE_LAMBDA {
    held.requireChangeable();
    work(held);
  });
}

/// `attempt`, for `work(Entity, const IndexedLibrary&)`.
template <class Work>
RONDEL_INLINE bool onEntity(const char* function, RondelWorld world, RondelEntity entity, Work work) noexcept {
  return inWorld(function, world, [&](HeldWorld& held) RONDEL_INLINE_LAMBDA { work(held.alive(entity), *held.names); });
}

/// Runs the work on a live entity, through `changeWorld`.
template <class Work>
bool changeEntity(const char* function, RondelWorld world, RondelEntity entity, Work work) noexcept {
  return changeWorld(function, world, [&](HeldWorld& held) { work(held.alive(entity), *held.names); });
}

}  // namespace rondel::c
