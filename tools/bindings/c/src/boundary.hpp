#pragma once

// What every function of the C interface does at its edge: errors, pointers and arrays.

#include <rondel/rondel.h>

#include <algorithm>
#include <rondel/core/detail/compiler.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/handle.hpp>
#include <rondel/prefabs/diagnostic.hpp>
#include <span>
#include <utility>

namespace rondel::c {

/// Call it in a `catch`. It keeps the message for `rondelError`.
RONDEL_COLD void keepError(const char* function) noexcept;

/// Runs the work of a C function, and returns whether that threw nothing.
template <class Work>
RONDEL_INLINE bool attempt(const char* function, Work work) noexcept {
  try {
    work();
    return true;
  } catch (...) {
    keepError(function);
    return false;
  }
}

/// A callback's message. It is no `Error`, so that `WorldOptions::onError` does not take it for a rule's.
class CallbackFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Those of this thread's last error.
std::vector<Diagnostic>& lastDiagnostics();

/// A callback's context, which it releases once.
class HostContext {
 public:
  HostContext(void* context, void (*release)(void*)) : context_(context), release_(release) {}
  HostContext(HostContext&& other) noexcept
      : context_(other.context_), release_(std::exchange(other.release_, nullptr)) {}
  ~HostContext() {
    if (release_ != nullptr) release_(context_);
  }

  [[nodiscard]] void* get() const { return context_; }

 private:
  void* context_;
  void (*release_)(void*);
};

[[noreturn]] RONDEL_COLD void throwNull(const char* argument);

/// Throws `Error` for a null pointer.
template <class T>
T* required(T* pointer, const char* argument) {
  if (pointer == nullptr) throwNull(argument);
  return pointer;
}

/// Throws `Error` for a null pointer, and for text that is not UTF-8, which no save could hold.
const char* textFromC(const char* text, const char* argument);
/// `textFromC`, but a null pointer gives empty text.
inline const char* textOrEmpty(const char* text, const char* argument) {
  return text != nullptr ? textFromC(text, argument) : "";
}

/// Throws `Error` for a null pointer, unless the array is empty.
template <class T>
std::span<T> arrayOf(T* first, std::size_t count, const char* argument) {
  return {count != 0 ? required(first, argument) : first, count};
}

template <class Options>
Options orDefaults(const Options* options) {
  return options != nullptr ? *options : Options{};
}

/// Gives a list to the caller, each item through `convert`.
template <class List, class Item, class Convert>
void giveList(const List& list, Item* into, std::size_t capacity, std::size_t* count, Convert convert) {
  const std::span<Item> room = arrayOf(into, capacity, "the array");
  *required(count, "count") = list.size();
  for (std::size_t index = 0; index < std::min(list.size(), room.size()); ++index) room[index] = convert(list[index]);
}

inline Handle handleFromC(RondelEntity entity) { return {entity.slot, entity.generation}; }
inline RondelEntity handleToC(Handle handle) { return {handle.slot, handle.generation}; }

}  // namespace rondel::c
