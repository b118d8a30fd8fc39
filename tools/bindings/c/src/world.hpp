#pragma once

#include <optional>
#include <rondel/tools/recorder.hpp>
#include <rondel/tools/trace_log.hpp>

#include "library.hpp"

namespace rondel::c {

[[noreturn]] RONDEL_COLD void throwNotAlive(RondelEntity entity);

/// A world, with what the C interface keeps beside it.
struct HeldWorld {
  static constexpr const char* kind = "world";

  /// Stands on the world's stack of callbacks while one runs.
  struct Callback {
    explicit Callback(HeldWorld& held, const Event<>* heard = nullptr, const EventInfo* keyword = nullptr)
        : owner(&held), outer(std::exchange(held.innermost, this)), id(++held.callbacks), event(heard), info(keyword) {}
    Callback(const Callback&) = delete;
    Callback& operator=(const Callback&) = delete;
    ~Callback() { owner->innermost = outer; }

    /// Takes what it returned.
    static void check(const char* message) {
      if (message != nullptr) throw CallbackFailure(message);
    }

    HeldWorld* owner;
    const Callback* outer;
    std::uint64_t id;
    /// Both are null unless it is a listener.
    const Event<>* event;
    const EventInfo* info;
  };

  HeldWorld(std::shared_ptr<const IndexedLibrary> library, const RondelWorldOptions& options);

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

  std::shared_ptr<const IndexedLibrary> names;
  const Callback* innermost = nullptr;
  /// How many have been called.
  std::uint64_t callbacks = 0;
  World world;
  detail::WorldView* view;
  std::optional<TraceLog> trace;
  std::optional<Recorder> recorder;
  /// Why the recording has ended early, if it has.
  std::string recordingFault;
};

extern constinit IdTable<HeldWorld> worlds;

/// `attempt`, for `work(HeldWorld&)`.
template <class Work>
RONDEL_INLINE bool inWorld(const char* function, RondelWorld world, Work work) noexcept {
  return attempt(function, [&]() RONDEL_INLINE_LAMBDA { work(worlds.at(world.id)); });
}

/// `attempt`, for `work(Entity, const IndexedLibrary&)`.
template <class Work>
RONDEL_INLINE bool onEntity(const char* function, RondelWorld world, RondelEntity entity, Work work) noexcept {
  return inWorld(function, world, [&](HeldWorld& held) RONDEL_INLINE_LAMBDA { work(held.alive(entity), *held.names); });
}

}  // namespace rondel::c
