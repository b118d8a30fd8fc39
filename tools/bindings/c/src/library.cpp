// Loading files, again too, and replaying scenarios.

#include "library.hpp"

#include <rondel/components.hpp>
#include <rondel/prefabs/detail/text.hpp>
#include <rondel/tools/replay.hpp>
#include <sstream>

#include "host_code.hpp"
#include "values.hpp"

namespace rondel::c {
namespace {

struct HeldLibrary {
  static constexpr const char* kind = "library";
  std::shared_ptr<LoadedFiles> files;
};

constinit IdTable<HeldLibrary> libraries;

thread_local const std::shared_ptr<const IndexedLibrary>* namesOfReplay = nullptr;

std::filesystem::path pathFromC(const char* text) { return detail::pathFromText(required(text, "a path")); }

/// `load(options)`, with the caller's files.
template <class Load>
auto withFiles(const RondelLoadOptions& given, Load load) {
  MemoryFiles files;
  for (const RondelFile& file : arrayOf(given.files, given.fileCount, "files")) {
    const auto bytes = arrayOf(static_cast<const char*>(file.bytes), file.size, "a file's bytes");
    files.add(pathFromC(file.path), {bytes.begin(), bytes.end()});
  }
  return load(LoadOptions{.strict = given.strict, .files = given.fileCount != 0 ? &files : nullptr});
}

/// For any call but the first load, which alone takes the game's code.
RondelLoadOptions withoutCode(const RondelLoadOptions* given) {
  const RondelLoadOptions options = orDefaults(given);
  const HostContext unused(options.releaseContext, options.release);
  if (options.componentCount != 0 || options.functionCount != 0)
    throw Error("only a library's first load takes components and functions: to replay with them, give that library");
  return options;
}

RondelReplay replayWith(const LoadedFiles* library, const char* path, const RondelLoadOptions& options) {
  Registry registry = library != nullptr ? library->base : Registry();
  addStandardComponents(registry);
  const Scenario scenario =
      withFiles(options, [&](const LoadOptions& how) { return loadScenario(registry, pathFromC(path), how); });
  std::shared_ptr<const IndexedLibrary> names = library != nullptr ? library->latest() : nullptr;
  if (names) names = std::make_shared<IndexedLibrary>(scenario.library, names.get(), names->shared);
  struct Replaying {
    const std::shared_ptr<const IndexedLibrary>* outer;
    ~Replaying() { namesOfReplay = outer; }
  } const replaying{std::exchange(namesOfReplay, &names)};
  const Replay result = replay(scenario);
  std::ostringstream report;
  report << result << (result.passed() ? " passed" : "");
  return {result.passed(), result.hash, giveText(report.str())};
}

}  // namespace

std::shared_ptr<LoadedFiles> LoadedFiles::load(Paths paths, const RondelLoadOptions& options, HostContext code) {
  auto files = std::make_shared<LoadedFiles>();
  files->paths_ = std::move(paths);
  files->readsDisk_ = options.fileCount == 0;
  addStandardComponents(files->base);
  addHostCode(files->base, options, std::make_shared<const HostCode>(std::move(code), files), *files->shared_);
  files->reload(options);
  return files;
}

void LoadedFiles::reload(const RondelLoadOptions& options) {
  if (!readsDisk_ && options.fileCount == 0) throw Error("this library came from files in memory: give those again");
  Paths paths = paths_;
  for (const RondelFile& file : arrayOf(options.files, paths_.empty() ? options.fileCount : 0, "files")) {
    if (detail::isGivenByFolder(pathFromC(file.path))) paths = {"."};
  }
  if (paths.empty() && options.fileCount != 0)
    throw Error("no path is given, and none of the files is a *.json, a *.rules or a *.units.csv: name those to load");
  const std::scoped_lock lock(mutex_);
  Registry registry = base;
  watch_.clear();
  Library loaded = withFiles(options, [&](LoadOptions how) {
    how.watch = &watch_;
    return loadLibrary(registry, paths, how);
  });
  checkHostCode(registry, *shared_);
  latest_ = std::make_shared<IndexedLibrary>(std::move(loaded), latest_.get(), shared_);
}

bool LoadedFiles::filesChanged() const {
  const std::scoped_lock lock(mutex_);
  return watch_.changed();
}

std::shared_ptr<const IndexedLibrary> LoadedFiles::latest() const {
  const std::scoped_lock lock(mutex_);
  return latest_;
}

std::shared_ptr<const IndexedLibrary> LoadedFiles::namesForOwnWorld() const {
  return namesOfReplay != nullptr && *namesOfReplay && (*namesOfReplay)->shared == shared_ ? *namesOfReplay : latest();
}

const std::shared_ptr<LoadedFiles>& libraryOf(RondelLibrary library) { return libraries.at(library.id).files; }

RondelLibrary giveLibrary(std::shared_ptr<LoadedFiles> files) {
  return {libraries.add(std::make_unique<HeldLibrary>(HeldLibrary{std::move(files)}))};
}

}  // namespace rondel::c

using namespace rondel;
using namespace rondel::c;

bool rondelLoadLibrary(const char* const* paths, size_t pathCount, const RondelLoadOptions* options,
                       RondelLibrary* library) {
  const RondelLoadOptions how = orDefaults(options);
  HostContext code(how.releaseContext, how.release);
  return attempt(__func__, [&] {
    required(library, "library");
    Paths all;
    for (const char* path : arrayOf(paths, pathCount, "paths")) all.push_back(pathFromC(path));
    *library = giveLibrary(LoadedFiles::load(std::move(all), how, std::move(code)));
  });
}

bool rondelFreeLibrary(RondelLibrary library) {
  return attempt(__func__, [&] { libraries.take(library.id); });
}

bool rondelWarnings(RondelLibrary library, const char** text) {
  return attempt(__func__, [&] {
    const auto names = libraryOf(library)->latest();
    std::string all;
    for (const Diagnostic& warning : names->library.warnings()) all += warning.str();
    *required(text, "text") = giveText(std::move(all));
  });
}

bool rondelWarningDiagnostics(RondelLibrary library, RondelDiagnostic* diagnostics, size_t capacity, size_t* count) {
  return attempt(__func__, [&] {
    giveDiagnostics(libraryOf(library)->latest()->library.warnings(), diagnostics, capacity, count);
  });
}

bool rondelFingerprint(RondelLibrary library, uint64_t* fingerprint) {
  return attempt(__func__, [&] {
    *required(fingerprint, "fingerprint") = libraryOf(library)->latest()->library.registry().fingerprint();
  });
}

bool rondelFilesChanged(RondelLibrary library, bool* changed) {
  return attempt(__func__, [&] { *required(changed, "changed") = libraryOf(library)->filesChanged(); });
}

bool rondelReload(RondelLibrary library, const RondelLoadOptions* options) {
  return attempt(__func__, [&] {
    const RondelLoadOptions how = withoutCode(options);
    libraryOf(library)->reload(how);
  });
}

bool rondelReplay(const char* path, const RondelLoadOptions* options, RondelReplay* replay) {
  return attempt(__func__, [&] {
    const RondelLoadOptions how = withoutCode(options);
    required(replay, "replay");
    *replay = replayWith(nullptr, path, how);
  });
}

bool rondelReplayWith(RondelLibrary library, const char* path, const RondelLoadOptions* options, RondelReplay* replay) {
  return attempt(__func__, [&] {
    const RondelLoadOptions how = withoutCode(options);
    required(replay, "replay");
    const std::shared_ptr<LoadedFiles> kept = libraryOf(library);  // A callback may free the id.
    *replay = replayWith(kept.get(), path, how);
  });
}
