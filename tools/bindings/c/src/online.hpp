#pragma once

// What publishers, mirrors and matches share.

#include <rondel/cue.hpp>

#include "world.hpp"

namespace rondel::c {

/// The table of one kind of them. Each has a `kind`, and its world as `held`.
template <class T>
inline constinit IdTable<T> dependentsOfKind;

/// It goes with its world, if it is not freed before.
template <class T>
std::uint64_t addDependent(std::unique_ptr<T> dependent) {
  HeldWorld& held = *dependent->held;
  const std::uint64_t id = dependentsOfKind<T>.add(std::move(dependent));
  held.dependents.emplace(id, [](std::uint64_t own) { dependentsOfKind<T>.take(own); });
  return id;
}

template <class T>
bool freeDependent(const char* function, std::uint64_t id) {
  return attempt(function, [&] {
    HeldWorld& held = *dependentsOfKind<T>.at(id).held;
    held.requireIdle();
    held.dependents.erase(id);
    dependentsOfKind<T>.take(id);
  });
}

/// `attempt`, for `work(T&)`.
template <class T, class Work>
bool onDependent(const char* function, std::uint64_t id, Work work) {
  return attempt(function, [&] { work(dependentsOfKind<T>.at(id)); });
}

std::function<void(const Cue<>&)> cueFromC(HeldWorld& held, const RondelCueSpec& spec, HostContext context);

/// `attempt`, for `add(T&, keyword, function)`.
template <class T, class Add>
bool addCue(const char* function, std::uint64_t id, const RondelCueSpec* cue, Add add) {
  const RondelCueSpec spec = orDefaults(cue);
  HostContext context(spec.context, spec.release);
  return onDependent<T>(function, id, [&](T& own) {
    required(cue, "cue");
    own.held->requireIdle();
    add(own, own.held->names->keywords[spec.keyword.id].keyword.view(), cueFromC(*own.held, spec, std::move(context)));
  });
}

inline std::span<const std::byte> bytesFromC(const void* bytes, std::size_t size, const char* argument) {
  return arrayOf(static_cast<const std::byte*>(bytes), size, argument);
}

}  // namespace rondel::c
