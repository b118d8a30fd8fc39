#pragma once

#include <atomic>
#include <mutex>

#include "editor/discovery.hpp"

namespace rondel::detail {

/// The texts that an editor has open, and the loads that are made of them, each for as long as it holds.
class Loads {
 public:
  struct Known {
    LoadPlan plan{};
    /// The identities of the files that it reads.
    std::set<std::filesystem::path> files{};
  };

  explicit Loads(Registry base) : registry(std::move(base)) {}

  void setGames(std::vector<Discovery::Game> games);
  void rescan() { rescans_ = true; }
  /// Null closes the file.
  void setText(const std::filesystem::path& file, std::shared_ptr<const std::string> text);
  [[nodiscard]] Texts texts() const;

  /// Those of all files, or of just one.
  Problems check(const std::filesystem::path& only = {});
  /// All the loads, as they are now.
  std::vector<Known> all();
  /// The names of a load. In these, a broken file is as it was when it last loaded.
  std::shared_ptr<const Analysis> names(const LoadPlan& plan);
  /// Those of the first load that reads this file. Null if none does.
  std::shared_ptr<const Analysis> namesFor(const std::filesystem::path& file);
  /// `namesFor`, but it never waits for a large load in which only this file has changed.
  std::shared_ptr<const Analysis> recentNamesFor(const std::filesystem::path& file);

  const Registry registry;

 private:
  struct Made : Known {
    Texts texts{};
    FileWatch watch{};
    Problems problems{};
    Paths broken{};
    /// Null if no open file needs it, or a broken file is still to be replaced.
    std::shared_ptr<const Analysis> names{};
    /// Those from before a file broke, which hold for as long as nothing else changes.
    std::shared_ptr<const Analysis> earlier{};
  };

  /// Calls `visit` for each load in order, made anew if need be, until that returns false.
  void forEach(const std::function<bool(Made&)>& visit);
  Made& current(const LoadPlan& plan, const Texts& open);
  std::shared_ptr<const Analysis> namesOf(Made& made);

  /// Guards the next two. It is never held for long.
  mutable std::mutex textsMutex_;
  Texts texts_;
  /// For open files, what `namesFor` gave last.
  std::map<std::filesystem::path, std::shared_ptr<const Analysis>> recent_;

  /// Guards all the rest. It is held for one load at a time.
  std::mutex loadsMutex_;
  Discovery discovery_;
  std::map<std::filesystem::path, Made> made_;
  /// Each file's text when it was last read without a mistake in its syntax.
  Texts lastWhole_;
  std::atomic<bool> rescans_ = false;
};

}  // namespace rondel::detail
