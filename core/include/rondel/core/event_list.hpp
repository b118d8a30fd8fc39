#pragma once

#include <cstddef>
#include <rondel/core/detail/chain.hpp>
#include <span>
#include <string_view>

namespace rondel {

/// An entity's handlers for one keyword, in running order. A view: it is good until the entity next changes.
class EventList {
 public:
  struct Entry {
    /// The component's name, or "listener".
    std::string_view component{};
    int priority = 0;
    bool always = false;
    /// The entity that has the component or the listener.
    Handle holder{};
  };

  class Iterator {
   public:
    using value_type = Entry;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    explicit Iterator(const detail::ChainPlace& start) : place_(start) { ++*this; }

    Entry operator*() const { return current_; }
    Iterator& operator++();
    Iterator operator++(int);
    bool operator==(const Iterator& other) const { return passed_ == other.passed_; }

   private:
    detail::ChainPlace place_;
    Entry current_;
    /// How many entries it has given. 0 at the end.
    std::size_t passed_ = 0;
    /// The keyword's table is laid out anew when another entity gains a component that none had, and `place_` is then
    /// lost.
    std::uint64_t layout_ = 0;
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
