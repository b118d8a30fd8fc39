#include "editor/analysis.hpp"

#include <algorithm>
#include <tuple>

#include "editor/plain_texts.hpp"
#include "scenario/steps.hpp"

namespace rondel::detail {

Paths TextsOverDisk::paths() const {
  Paths all;
  for (const auto& entry : *texts_) all.push_back(entry.first);
  return all;
}

std::optional<std::string> TextsOverDisk::read(const std::filesystem::path& file) const { return *texts_->at(file); }

void Analysis::load(const Registry& registry, const Paths& paths, bool isScenario, const LoadOptions& options) {
  Loader loader(registry, options, &log);
  library = loader.partial();
  catchInto(diagnostics, [&] {
    for (const std::filesystem::path& path : paths) loader.files.add(path);
    if (isScenario) {
      finishScenario(loader, paths.front(), options);
    } else {
      loader.resolve();
      loader.finish();
    }
    diagnostics.assign(library.warnings().begin(), library.warnings().end());
  });
  hasPrefabs = loader.library().prefabOf.size() == loader.library().definitions.all().size();
  for (const NameLog::File& file : log.files)
    files.emplace(file.source.get(), loader.files.folders().identityOf(pathFromText(file.source->file())));
}

std::shared_ptr<const Analysis> Analysis::of(const Registry& registry, const LoadPlan& plan, const Texts& texts,
                                             FileWatch* watch, std::size_t mostPatchFiles) {
  const TextsOverDisk overlay(texts);
  const LoadOptions options{.checkOrder = true, .watch = watch, .files = &overlay};
  std::vector<std::shared_ptr<Analysis>> tries;
  const auto attempt = [&](const Paths& paths) {
    Analysis& made = *tries.emplace_back(std::make_shared<Analysis>());
    made.plan = plan;
    made.texts = texts;
    made.log.mostPatchFiles = mostPatchFiles;
    made.load(registry, paths, plan.isScenario, options);
    if (made.errors() != 0) throw LoadError(made.diagnostics);
    return made.library;
  };
  try {
    Inputs inputs = plan.isScenario ? Inputs{{plan.key}} : plan.inputs;
    loadBesideScenarios(inputs, options, attempt);
  } catch (const LoadError& error) {
    if (error.diagnostics().size() == tries.front()->diagnostics.size()) return tries.front();
  }
  return tries.back();
}

const std::vector<Mention>& Analysis::mentions() const {
  std::call_once(isSorted_, [this] {
    mentions_ = log.mentions;
    addNamesInPlainTexts(log, dataOf(library), mentions_);
    std::ranges::stable_sort(mentions_, {},
                             [](const Mention& one) { return std::tuple(one.source, one.begin, one.role); });
    const auto isSame = [](const Mention& a, const Mention& b) {
      return a.source == b.source && a.begin == b.begin && (a.key == b.key || a.role < Mention::Role::likely);
    };
    mentions_.erase(std::unique(mentions_.begin(), mentions_.end(), isSame), mentions_.end());
  });
  return mentions_;
}

std::span<const Mention> Analysis::mentionsIn(const Source& source) const {
  const auto own = std::ranges::equal_range(mentions(), &source, {}, &Mention::source);
  return {own.begin(), own.end()};
}

const Mention* Analysis::mentionAt(const Source& source, std::size_t offset) const {
  const std::span<const Mention> own = mentionsIn(source);
  const auto found = std::ranges::partition_point(own, [&](const Mention& one) { return one.end < offset; });
  return found != own.end() && found->begin <= offset ? &*found : nullptr;
}

const Source* Analysis::sourceOf(const std::filesystem::path& file) const {
  const auto found =
      std::ranges::find_if(log.files, [&](const auto& one) { return files.at(one.source.get()) == file; });
  return found != log.files.end() ? found->source.get() : nullptr;
}

std::size_t Analysis::errors() const {
  return static_cast<std::size_t>(std::ranges::count(diagnostics, Diagnostic::Severity::error, &Diagnostic::severity));
}

}  // namespace rondel::detail
