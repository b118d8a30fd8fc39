#include "text/report.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t mostShown = 1000;

}  // namespace

void Report::add(Diagnostic::Severity severity, Place place, std::string message) {
  auto file = std::ranges::find(files_, place.source);
  if (file == files_.end()) file = files_.insert(file, place.source);
  if (place.source != nullptr) message.insert(0, place.source->cellAt(place.offset));
  entries_.push_back({static_cast<std::size_t>(file - files_.begin()),
                      place.offset,
                      {severity, place.location(), std::move(message)}});
}

void Report::error(Place place, std::string message) {
  ++errors_;
  if (!seen_.emplace(place.source, place.offset, "").second) return;
  add(Diagnostic::Severity::error, place, std::move(message));
  if (entries_.size() - notes_ - std::min(warnings_, mostShown) < mostShown) return;
  std::vector<Diagnostic> diagnostics = sorted();
  diagnostics.push_back({.message = formatted("stopped after {} errors", mostShown)});
  throw LoadError(std::move(diagnostics));
}

void Report::error(const std::string& file, std::string message) {
  const auto source = std::make_shared<const Source>(file, "");
  error({source.get(), Source::nowhere}, std::move(message));
}

void Report::warning(Place place, std::string message) {
  if (warnings_ > mostShown) return;
  if (!seen_.emplace(place.source, place.offset, message).second) return;
  if (++warnings_ > mostShown) message = formatted("more than {} warnings: the rest are not shown", mostShown);
  add(strict_ ? Diagnostic::Severity::error : Diagnostic::Severity::warning, place, std::move(message));
}

void Report::note(Place place, std::string message) {
  if (notes_ > mostShown) return;
  if (++notes_ > mostShown) message = formatted("more than {} notes: the rest are not shown", mostShown);
  add(Diagnostic::Severity::warning, place, std::move(message));
  entries_.back().diagnostic.isNote = true;
}

std::string Report::hint(std::string_view typed, std::span<const std::string_view> known) const {
  return !isProbe() && (entries_.size() < 100 || known.size() < 1000) ? spellingHint(typed, known) : "";
}

std::vector<Diagnostic> Report::sorted() {
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return std::pair(entry.fileRank, entry.offset); });
  std::vector<Diagnostic> diagnostics;
  diagnostics.reserve(entries_.size());
  for (const Entry& entry : entries_) diagnostics.push_back(entry.diagnostic);
  return diagnostics;
}

std::vector<Diagnostic> Report::finish() {
  if (errors_ > 0 || (strict_ && warnings_ > 0)) throw LoadError(sorted());
  return sorted();
}

bool catchInto(std::vector<Diagnostic>& diagnostics, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const LoadError& error) {
    diagnostics.insert(diagnostics.end(), error.diagnostics().begin(), error.diagnostics().end());
  } catch (const std::exception& error) {
    diagnostics.push_back({.message = error.what()});
  }
  return false;
}

}  // namespace rondel::detail
