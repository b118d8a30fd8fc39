#pragma once

#include <initializer_list>
#include <rondel/core/detail/compiler.hpp>
#include <rondel/core/value.hpp>
#include <vector>

namespace rondel {

/// An event's values by name: `Payload{{"amount", 30}, {"critical", true}}`. Names that are fields of the keyword's
/// payload struct fill those fields, and the rest are extra values. After a dispatch it holds the results of both.
class Payload {
 public:
  struct Entry {
    Symbol name{};
    Value value{};
  };

  Payload() = default;
  Payload(std::initializer_list<Entry> entries);

  /// The value as a `T` (see `Value::as`), or zero if there is none. Throws `Error` if it is of another kind.
  template <class T>
  [[nodiscard]] T get(Name name) const {
    const Value* value = find(name);
    RONDEL_TRY { return value ? value->as<T>() : T{}; }
    RONDEL_BEFORE_RETHROW(rethrowAbout(name))
  }
  void set(Symbol name, Value value);
  [[nodiscard]] bool has(Name name) const { return find(name) != nullptr; }
  /// A null pointer if there is none.
  [[nodiscard]] const Value* find(Name name) const {
    for (const Entry& entry : entries_) {
      if (Name(entry.name) == name) return &entry.value;
    }
    return nullptr;
  }
  void clear() { entries_.clear(); }

  /// The entries, in the order first set.
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

 private:
  template <class>
  friend class Event;
  [[noreturn]] static void rethrowAbout(Name name);

  std::vector<Entry> entries_;
};

}  // namespace rondel
