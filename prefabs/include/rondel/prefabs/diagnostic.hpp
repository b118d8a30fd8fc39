#pragma once

#include <cstdint>
#include <memory>
#include <rondel/core/error.hpp>
#include <string>
#include <vector>

namespace rondel {

namespace detail {
class Source;
struct Place;
}  // namespace detail

/// A place in a file that was loaded. It keeps the file's text as it was then.
class Location {
 public:
  Location() = default;
  Location(std::shared_ptr<const detail::Source> source, std::uint32_t offset)
      : source_(std::move(source)), offset_(offset) {}

  explicit operator bool() const { return source_ != nullptr; }
  [[nodiscard]] std::string file() const;
  /// Both count from 1, the column in letters. They are 0 if it is about a file that could not be read.
  [[nodiscard]] std::size_t line() const;
  [[nodiscard]] std::size_t column() const;
  /// "file:line:column"
  [[nodiscard]] std::string str() const;
  /// The line, and a caret under the place. Each of the two ends in a line break.
  [[nodiscard]] std::string excerpt() const;

 private:
  friend struct detail::Place;

  std::shared_ptr<const detail::Source> source_;
  std::uint32_t offset_ = 0;
};

struct Diagnostic {
  enum class Severity : std::uint8_t { warning, error };

  Severity severity = Severity::error;
  Location where{};
  std::string message{};
  /// A note is a warning that asks for no change, and that `LoadOptions::strict` lets pass.
  bool isNote = false;

  /// "file:line:column: error: message", then the excerpt. With `color`, it holds a terminal's escape codes.
  [[nodiscard]] std::string str(bool color = false) const;
};

/// Files were refused, and nothing has changed. `what()` is all the diagnostics as text.
class LoadError : public Error {
 public:
  explicit LoadError(std::vector<Diagnostic> diagnostics);

  /// Every independent mistake, and the warnings, file by file.
  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return *diagnostics_; }

 private:
  std::shared_ptr<const std::vector<Diagnostic>> diagnostics_;
};

/// A rule could not go on, as on a division by zero. Its statement wrote nothing, and the world is usable.
class RuleError : public Error {
 public:
  RuleError(Location where, const std::string& reason);

  [[nodiscard]] const Location& where() const { return where_; }
  /// The message, without the place.
  [[nodiscard]] const char* reason() const { return reason_.what(); }

 private:
  Location where_;
  Error reason_;
};

}  // namespace rondel
