#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <rondel/core/detail/compiler.hpp>
#include <utility>

namespace rondel::c {

/// Never the same twice in a process, and never 0.
std::uint64_t nextSerial();
/// `kind` is a word such as "world".
[[noreturn]] RONDEL_COLD void throwBadId(const char* kind, std::uint64_t id);
[[noreturn]] RONDEL_COLD void throwTooMany(const char* kind, std::size_t limit);

/// Owns objects that C knows by id. An id is a serial number above an index, so a stale one is never taken for another.
/// It has no destructor, as a game may free a world from a destructor of its own that runs later. Finding takes no
/// lock.
template <class T>
class IdTable {
 public:
  std::uint64_t add(std::unique_ptr<T> object) {
    const std::lock_guard lock(mutex);
    if (firstFree_ == 0 && used_ == size) throwTooMany(T::kind, size);
    const std::size_t index = firstFree_ != 0 ? firstFree_ - 1 : used_++;
    Place& place = places_[index];
    firstFree_ = place.nextFree;
    place.object = object.release();
    place.id = nextSerial() * size + index;
    return place.id;
  }

  /// Null if the id is null or stale.
  [[nodiscard]] T* find(std::uint64_t id) const {
    const Place& place = places_[id % size];
    return place.id.load(std::memory_order_acquire) == id && id != 0 ? place.object : nullptr;
  }
  /// Throws `Error` in those cases, as `take` does.
  [[nodiscard]] T& at(std::uint64_t id) const {
    T* object = find(id);
    if (object == nullptr) throwBadId(T::kind, id);
    return *object;
  }

  std::unique_ptr<T> take(std::uint64_t id) {
    const std::lock_guard lock(mutex);
    std::unique_ptr<T> object(&at(id));
    Place& place = places_[id % size];
    place.id = 0;
    place.object = nullptr;
    place.nextFree = std::exchange(firstFree_, id % size + 1);
    return object;
  }

 private:
  static constexpr std::size_t size = 65'536;

  struct Place {
    std::atomic<std::uint64_t> id = 0;
    T* object = nullptr;
    std::size_t nextFree = 0;
  };

  static inline std::mutex mutex;
  std::array<Place, size> places_{};
  std::size_t used_ = 0;
  /// The list of places that were freed. Each link is an index plus one, and 0 ends it.
  std::size_t firstFree_ = 0;
};

}  // namespace rondel::c
