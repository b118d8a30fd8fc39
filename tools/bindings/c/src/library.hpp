#pragma once

#include "names.hpp"

namespace rondel::c {

/// What a `RondelLibrary` stands for: some paths, the game's own code, and their latest load. Threads may share it.
class LoadedFiles {
 public:
  /// Throws `LoadError`, or `Error` for a bad description. `code` lives for as long as any callback can be called.
  static std::shared_ptr<LoadedFiles> load(Paths paths, const RondelLoadOptions& options, HostContext code);

  void reload(const RondelLoadOptions& options);
  [[nodiscard]] bool filesChanged() const;
  [[nodiscard]] std::shared_ptr<const IndexedLibrary> latest() const;
  /// For a world that Rondel has made: those of the scenario that this thread is replaying, or else the latest.
  [[nodiscard]] std::shared_ptr<const IndexedLibrary> namesForOwnWorld() const;

  /// The standard components, and the game's own.
  Registry base;

 private:
  Paths paths_;
  bool readsDisk_ = false;
  std::shared_ptr<SharedNames> shared_ = std::make_shared<SharedNames>();
  mutable std::mutex mutex_;
  std::shared_ptr<const IndexedLibrary> latest_;
  FileWatch watch_;
};

/// Throws `Error` if the id is null or stale.
const std::shared_ptr<LoadedFiles>& libraryOf(RondelLibrary library);
RondelLibrary giveLibrary(std::shared_ptr<LoadedFiles> files);

}  // namespace rondel::c
