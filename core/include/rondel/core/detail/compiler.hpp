#pragma once

// All that differs between compilers. Each has a plain C++ form, which RONDEL_PLAIN_CPP selects anywhere. None of them
// changes a result.

#include <string_view>
#ifdef __MINGW32__
#include <cxxabi.h>
#endif

#if defined(__GNUC__) && !defined(RONDEL_PLAIN_CPP)
#define RONDEL_GNU 1
#define RONDEL_INLINE [[gnu::always_inline]] inline
/// Goes after a lambda's parameters. g++ does not flatten through a lambda that lacks it.
#define RONDEL_INLINE_LAMBDA __attribute__((always_inline))
#define RONDEL_NOINLINE [[gnu::noinline]]
/// Inlines all that the function calls, but for what is `RONDEL_NOINLINE`. At -O2, g++ leaves small functions as calls.
/// With it, a stat, a period or an effect takes a tenth to a fifth fewer instructions.
#define RONDEL_FLATTEN [[gnu::flatten]]
#define RONDEL_COLD [[gnu::cold]]
#else
#include <source_location>
#define RONDEL_GNU 0
#define RONDEL_INLINE inline
#define RONDEL_INLINE_LAMBDA
#define RONDEL_NOINLINE
#define RONDEL_FLATTEN
#define RONDEL_COLD
#endif

/// `try`, and two forms of a `catch` of everything that runs a statement. A game may be built without exceptions.
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define RONDEL_TRY try
#define RONDEL_CATCH(statement) \
  catch (...) {                 \
    statement;                  \
  }
#define RONDEL_BEFORE_RETHROW(statement) \
  catch (...) {                          \
    statement;                           \
    throw;                               \
  }
#else
#define RONDEL_TRY
#define RONDEL_CATCH(statement)
#define RONDEL_BEFORE_RETHROW(statement)
#endif

namespace rondel::detail {

/// Starts to fetch memory into the cache.
RONDEL_INLINE void prefetchLine([[maybe_unused]] const void* address) {
#if RONDEL_GNU
  __builtin_prefetch(address);
  asm volatile("");  // Or g++ drops each call to a function that only does this.
#endif
}

/// Tells the optimiser what always holds.
RONDEL_INLINE void assume([[maybe_unused]] bool holds) {
#if RONDEL_GNU
  if (!holds) __builtin_unreachable();
#endif
}

/// The calling thread's own `T`, one for each `Tag`. Use it for any that has a destructor: MinGW frees the memory of a
/// `thread_local` before it runs that (GCC bug 80816).
template <class T, class Tag = T>
T& perThread() {
#ifdef __MINGW32__
  thread_local T* own = nullptr;
  if (own == nullptr) {
    own = new T();
    abi::__cxa_thread_atexit([](void* object) { delete static_cast<T*>(object); }, own, nullptr);
  }
  return *own;
#else
  thread_local T own;
  return own;
#endif
}

/// The C++ name of a type. g++ and clang agree on it for a plain struct. With others it is some text that holds the
/// name.
template <class T>
constexpr std::string_view cppName() {
#if RONDEL_GNU
  const std::string_view function = __PRETTY_FUNCTION__;
#else
  const std::string_view function = std::source_location::current().function_name();
#endif
  if (function.find("T = ") == std::string_view::npos) return function;
  const std::size_t start = function.find("T = ") + 4;
  const std::size_t end = function.find(';') != std::string_view::npos ? function.find(';') : function.size() - 1;
  return function.substr(start, end - start);
}

}  // namespace rondel::detail
