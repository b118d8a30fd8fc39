#include "balance/workers.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace rondel::detail {
namespace {

class Board {
 public:
  Board(std::uint64_t count, unsigned threads)
      : batch_(std::clamp<std::uint64_t>(count / threads / 16, 1, 256)), end_(count) {}

  void work(const std::function<Worker()>& makeWorker) {
    std::uint64_t job = 0;
    try {
      std::unique_lock lock(mutex_);
      const Worker worker = makeWorker();
      lock.unlock();
      while ((job = next_.fetch_add(batch_)) < end_) {
        const std::uint64_t first = job;
        for (; job < first + batch_ && job < end_; ++job) worker({job, &end_});
        done_ += job - first;
      }
    } catch (const Job::CalledOff&) {
      return;
    } catch (...) {
      stopAt(job, std::current_exception());
    }
  }
  /// The jobs below `job` are still done.
  void stopAt(std::uint64_t job, std::exception_ptr error = {}) {
    const std::scoped_lock lock(mutex_);
    if (job >= end_) return;
    end_ = job;
    if (error) error_ = std::move(error);
  }

  [[nodiscard]] std::uint64_t done() const { return done_; }
  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::uint64_t batch_;
  std::atomic<std::uint64_t> end_;
  std::atomic<std::uint64_t> next_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::mutex mutex_;
  std::exception_ptr error_;
};

/// A thread whose end can be waited for. With libc++, `std::async` hangs where no thread can be started.
class Thread {
 public:
  explicit Thread(std::packaged_task<void()> task) : end_(task.get_future()), thread_(std::move(task)) {}
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread() { thread_.join(); }

  [[nodiscard]] bool endsWithin(std::chrono::milliseconds time) const {
    return end_.wait_for(time) != std::future_status::timeout;
  }

 private:
  std::future<void> end_;
  std::thread thread_;
};

}  // namespace

bool shareOut(std::uint64_t count, const Crew& crew, const std::function<Worker()>& makeWorker) {
  using namespace std::chrono_literals;
  const unsigned threads = crew.threads != 0 ? crew.threads : std::max(std::thread::hardware_concurrency(), 1U);
  Board board(count, threads);
  std::deque<Thread> workers;
  try {
    while (workers.size() < std::min<std::uint64_t>(threads, count))
      workers.emplace_back(std::packaged_task<void()>([&] { board.work(makeWorker); }));
  } catch (const std::system_error&) {
    // Fewer threads give the same result. WebAssembly has none to start.
    if (workers.empty()) board.work(makeWorker);
  }
  for (const Thread& worker : workers) {
    while (!worker.endsWithin(100ms)) {
      if (crew.watch && !crew.watch(board.done(), count)) board.stopAt(0);
    }
  }
  board.rethrow();
  return board.done() == count;
}

}  // namespace rondel::detail
