#pragma once

#include <cstddef>
#include <rondel/core/detail/dispatch.hpp>
#include <rondel/core/payload.hpp>
#include <vector>

#include "payload_box.hpp"

namespace rondel::detail {

struct QueuedEvent {
  Handle target{};
  Symbol keyword{};
  /// Its `data` is not used: the struct is in `box`.
  PayloadRef payload{};
  PayloadBox box{};
  Payload extras{};
};

/// First in, first out. It keeps its memory, so that a warm world queues without allocating.
class EventQueue {
 public:
  [[nodiscard]] bool empty() const { return events_.empty(); }
  void push(QueuedEvent event) { events_.push_back(std::move(event)); }
  QueuedEvent pop() {
    QueuedEvent event = std::move(events_[head_++]);
    if (head_ == events_.size()) clear();
    return event;
  }
  void clear() {
    events_.clear();
    head_ = 0;
  }

 private:
  std::vector<QueuedEvent> events_;
  std::size_t head_ = 0;
};

}  // namespace rondel::detail
