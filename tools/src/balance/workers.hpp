#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace rondel::detail {

/// How to share out numbered jobs.
struct Crew {
  /// 0 is one for each core.
  unsigned threads = 0;
  /// Called on the caller's thread a few times a second, with how many are done. Returning false stops the work.
  std::function<bool(std::uint64_t done, std::uint64_t all)> watch{};
};

struct Job {
  /// Thrown to leave a job, and caught by `shareOut`.
  struct CalledOff {};

  std::uint64_t number = 0;
  /// Jobs from this number on are no longer wanted.
  const std::atomic<std::uint64_t>* end = nullptr;

  /// A job that may take long calls this now and then.
  void throwIfCalledOff() const {
    if (number >= end->load(std::memory_order_relaxed)) throw CalledOff();
  }
};

using Worker = std::function<void(const Job& job)>;

/// Does jobs 0 to `count` - 1, each once, and returns whether it did all. `makeWorker` makes each thread's worker, on
/// that thread, one at a time. If jobs throw, this throws what the lowest of them did, however they were shared out.
bool shareOut(std::uint64_t count, const Crew& crew, const std::function<Worker()>& makeWorker);

}  // namespace rondel::detail
