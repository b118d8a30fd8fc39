#pragma once

#include <cstddef>
#include <rondel/core/detail/runtime.hpp>
#include <span>
#include <string_view>

namespace rondel {

namespace detail {
struct Subscription;
using Subscriptions = std::span<const std::shared_ptr<Subscription>>;
}  // namespace detail

/// An entity's handlers for one keyword, in running order. A view: it is good until the entity next changes.
class EventList {
 public:
  struct Entry {
    /// The component's name, or "listener".
    std::string_view component{};
    int priority = 0;
    bool always = false;
  };

  class Iterator {
   public:
    using value_type = Entry;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const detail::Step* chain, detail::Subscriptions listeners);

    Entry operator*() const { return {current_->component.view(), current_->priority, current_->always}; }
    Iterator& operator++();
    Iterator operator++(int);
    bool operator==(const Iterator& other) const { return current_ == other.current_; }

   private:
    const detail::Step* current_ = nullptr;
    const detail::Step* chain_ = nullptr;
    detail::Subscriptions listeners_;
  };

  EventList() = default;
  explicit EventList(Iterator first) : first_(first) {}

  [[nodiscard]] Iterator begin() const { return first_; }
  [[nodiscard]] static Iterator end() { return {}; }
  [[nodiscard]] bool empty() const { return first_ == end(); }
  [[nodiscard]] std::size_t size() const;
  /// Throws `Error` past the end.
  Entry operator[](std::size_t index) const;

 private:
  Iterator first_;
};

}  // namespace rondel
