#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <rondel/core/detail/dispatch.hpp>
#include <rondel/core/instance.hpp>
#include <rondel/core/payload.hpp>
#include <vector>

namespace rondel::detail {

/// A payload struct of any type, or none. Plain ones of ordinary size need no allocation.
class PayloadBox {
 public:
  PayloadBox() = default;
  /// With the type's defaults.
  explicit PayloadBox(const TypePtr& type) {
    if (fitsInside(*type)) {
      type->lifetime.construct(*type, inside_.data());
    } else {
      outside_.emplace(type);
    }
  }

  [[nodiscard]] void* data() { return outside_ ? outside_->data() : inside_.data(); }

 private:
  static bool fitsInside(const TypeInfo& type) {
    return type.trivial && type.size <= sizeof(inside_) && type.alignment <= alignof(double);
  }

  alignas(double) std::array<std::byte, 64> inside_{};
  std::optional<Instance> outside_;
};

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
