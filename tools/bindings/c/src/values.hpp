#pragma once

#include <rondel/core/value.hpp>
#include <string>
#include <vector>

#include "boundary.hpp"

namespace rondel::c {

/// Throws `Error` for an unknown kind, a null pointer, text that is not UTF-8, or more than 64 levels.
Value valueFromC(const RondelValue& value);

/// The text and the items of one call's results. `keep` makes them this thread's, in place of those of the call before.
class Results {
 public:
  RondelValue add(const Value& value);
  RondelBytes add(std::vector<std::byte> bytes);
  void keep() {
    if (!blocks_.empty()) replaceKept();
  }

 private:
  template <class T>
  T* allocate(std::size_t count);
  void replaceKept();

  std::vector<std::shared_ptr<void>> blocks_;
};

/// Gives a call's one result, which lasts as `Results` do.
RondelValue giveValue(const Value& value);
const char* giveText(std::string text);
RondelBytes giveBytes(std::vector<std::byte> bytes);
void giveDiagnostics(std::span<const Diagnostic> all, RondelDiagnostic* into, std::size_t capacity, std::size_t* count);

}  // namespace rondel::c
