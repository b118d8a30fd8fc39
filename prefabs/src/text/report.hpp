#pragma once

#include <functional>
#include <rondel/prefabs/diagnostic.hpp>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "text/name_log.hpp"

namespace rondel::detail {

/// Collects the diagnostics of one load. A place gets one error at most, however many prefabs inherit it.
class Report {
 public:
  explicit Report(bool strict = false) : strict_(strict) {}

  /// Throws `LoadError` once there are more than anyone would read.
  void error(Place place, std::string message);
  void warning(Place place, std::string message);
  /// See `Diagnostic::isNote`.
  void note(Place place, std::string message);
  /// About a file that has no text to point at.
  void error(const std::string& file, std::string message);

  /// Leaves out any later error at this place, which an earlier one has covered.
  void silence(Place place) { seen_.emplace(place.source, place.offset, ""); }

  /// Notes a name whose declaration had a mistake. `unknown` is as `error`, but says nothing of such a name.
  void excuse(std::string_view name) { excused_.emplace(name); }
  [[nodiscard]] bool isExcused(std::string_view name) const { return excused_.contains(name); }
  void unknown(std::string_view name, Place place, std::string message) {
    if (isExcused(name)) silence(place);
    error(place, std::move(message));
  }

  /// Counts each call, so that a caller can tell whether its own part went wrong.
  [[nodiscard]] std::size_t errors() const { return errors_; }
  /// `spellingHint`, for the first hundred diagnostics: in a huge library each search takes a while.
  [[nodiscard]] std::string hint(std::string_view typed, std::span<const std::string_view> known) const;

  /// Returns the warnings, or throws `LoadError` if there are errors.
  std::vector<Diagnostic> finish();

  /// `NameLog::mention`, if there is a log.
  void mention(NameScope scope, std::string_view typed, Place place, Mention::Role role = Mention::Role::use,
               std::string_view name = {}) const {
    if (log != nullptr) log->mention(scope, typed, place, role, name);
  }
  /// `NameLog::offer`, if there is a log.
  void offer(NameScope scope, std::string_view typed, std::span<const std::string_view> names = {}) const {
    if (log != nullptr) log->offer(scope, typed, names);
  }
  /// See `NameLog::isProbe`.
  [[nodiscard]] bool isProbe() const { return log != nullptr && log->isProbe; }

  /// Null unless it is an editor that loads.
  NameLog* log = nullptr;

 private:
  struct Entry {
    std::size_t fileRank = 0;
    std::uint32_t offset = 0;
    Diagnostic diagnostic;
  };

  void add(Diagnostic::Severity severity, Place place, std::string message);
  std::vector<Diagnostic> sorted();

  bool strict_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
  std::size_t notes_ = 0;
  std::vector<Entry> entries_;
  std::vector<const Source*> files_;
  std::set<std::tuple<const Source*, std::uint32_t, std::string>> seen_;
  std::set<std::string, std::less<>> excused_;
};

/// Calls `work`, and returns whether it ended well. What it throws is added to `diagnostics`.
bool catchInto(std::vector<Diagnostic>& diagnostics, const std::function<void()>& work);

}  // namespace rondel::detail
