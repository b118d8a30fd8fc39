#pragma once

#include <optional>
#include <rondel/core/field.hpp>
#include <span>
#include <vector>

namespace rondel::c {

/// The numbers in a host's struct. Its handlers write to them directly, and then get what a rule's assignment does:
/// each is kept within its range, and one that is not finite is an error.
class HostNumbers {
 public:
  HostNumbers(std::span<const Field> fields, std::size_t structSize);

  /// Puts their values on the end of `stack`.
  void push(const void* component, std::vector<double>& stack) const;
  /// Brings those that have changed since `push` into range, and takes their values off the stack. It gives a field
  /// that was not finite, and now has its earlier value, or an empty name.
  Symbol settle(void* component, std::vector<double>& stack) const;

 private:
  struct Number {
    Symbol name;
    std::size_t offset;
    FieldType::Kind kind;
    double min, max;
    /// The index of its `atMost`.
    std::optional<std::size_t> limit;

    [[nodiscard]] double in(const void* component) const;
    void set(void* component, double value) const;
  };

  std::vector<Number> numbers_;
};

}  // namespace rondel::c
