#include "boundary.hpp"

#include <rondel/core/detail/spelling.hpp>
#include <string>

#include "format.hpp"
#include "letters.hpp"

namespace rondel::c {
namespace {

thread_local const char* lastError = "";

std::vector<Diagnostic> diagnosticsOfCurrentError() {
  try {
    throw;
  } catch (const LoadError& error) {
    return error.diagnostics();
  } catch (const RuleError& error) {
    return {{.where = error.where(), .message = error.reason()}};
  } catch (...) {
    return {{.message = lastError}};
  }
}

std::string messageOfCurrentError(const char* function) {
  try {
    throw;
  } catch (const CallbackFailure& failure) {
    return failure.what();
  } catch (const std::exception& error) {
    // A message of several lines starts with a file and a line, which editors look for there.
    const std::string_view text = error.what();
    return text.find('\n') != std::string_view::npos ? std::string(text) : formatted("{}: {}", function, text);
  } catch (...) {
    return formatted("{}: a callback threw an exception; return a message instead", function);
  }
}

}  // namespace

std::vector<Diagnostic>& lastDiagnostics() { return detail::perThread<std::vector<Diagnostic>, struct KeptError>(); }

void keepError(const char* function) noexcept {
  try {
    auto& keptError = detail::perThread<std::string, struct KeptError>();
    keptError = detail::validUtf8(messageOfCurrentError(function));
    lastError = keptError.c_str();
    lastDiagnostics() = diagnosticsOfCurrentError();
  } catch (const std::bad_alloc&) {
    lastError = "out of memory";
  }
}

void throwNull(const char* argument) { throw Error(formatted("{} must not be NULL", argument)); }

const char* textFromC(const char* text, const char* argument) {
  if (!detail::isUtf8(required(text, argument)))
    throw Error(formatted("{} must be UTF-8, and {} is not", argument, detail::quote(text)));
  return text;
}

}  // namespace rondel::c

const char* rondelError() { return rondel::c::lastError; }
