#include "editor/problems.hpp"

#include <algorithm>

#include "editor/positions.hpp"
#include "letters.hpp"
#include "text/disk.hpp"

namespace rondel::detail {
namespace {

/// What a message has in double quotes, in order.
std::vector<std::string> quotedIn(std::string_view message) {
  std::vector<std::string> all;
  bool isInside = false;
  for (std::size_t at = 0; at < message.size(); ++at) {
    if (message[at] == '"') {
      isInside = !isInside;
      if (isInside) all.emplace_back();
    } else if (isInside) {
      all.back() += message[at] == '\\' && at + 1 < message.size() ? message[++at] : message[at];
    }
  }
  return all;
}

/// The spelling that a message offers, and the part of the message before that.
std::pair<std::string, std::string_view> spellingIn(std::string_view message) {
  for (const std::string_view lead : {"did you mean ", " is read as "}) {
    const std::size_t at = message.rfind(lead);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = message.substr(at + lead.size());
    if (rest.starts_with('"')) return {quotedIn(rest).front(), message.substr(0, at)};
    if (rest.starts_with("event.")) return {std::string(rest.substr(0, rest.find('?'))), message.substr(0, at)};
  }
  return {};
}

/// The whole of the word, the string or the cell at a place, or else one letter.
ByteRange wholeAt(Place place) {
  const std::string_view text = place.source->text();
  std::uint32_t end = endOfWritten(place);
  if (end == place.offset && end < text.size() && text[end] != '\n') {
    ++end;
    while (end < text.size() && continuesLetter(text[end])) ++end;
  }
  return {std::min(place.offset, end), end};
}

void pointAt(Place place, Problem& problem) {
  problem.range = rangeIn(*place.source, wholeAt(place));
  auto [spelling, before] = spellingIn(problem.message);
  std::vector<std::string> typed = quotedIn(before);
  // Of a missing file, the message has the whole path.
  if (before.find("cannot include ") != std::string_view::npos && !typed.empty())
    typed = {pathText(pathFromText(typed.front()).filename())};
  if (spelling.find_first_of("\"'\\") != std::string::npos) return;
  for (auto word = typed.rbegin(); word != typed.rend(); ++word) {
    if (const std::optional<ByteRange> bytes = *word != spelling ? findWritten(place, *word) : std::nullopt) {
      problem.range = rangeIn(*place.source, *bytes);
      problem.fix = std::move(spelling);
      return;
    }
  }
}

}  // namespace

Problems problemsOf(const Analysis& analysis, const LoadPlan& plan) {
  Problems problems;
  std::map<const Source*, std::filesystem::path> files = analysis.files;
  for (const Diagnostic& diagnostic : analysis.diagnostics) {
    const Place place = Place::of(diagnostic.where);
    const auto [file, isNew] = files.try_emplace(place.source);
    if (isNew && place.source != nullptr) file->second = identityOnDisk(pathFromText(place.source->file()));
    Problem problem{{},
                    diagnostic.severity == Diagnostic::Severity::error ? Problem::Severity::error
                    : diagnostic.isNote                                ? Problem::Severity::note
                                                                       : Problem::Severity::warning,
                    diagnostic.message};
    if (isBuiltInFile(file->second)) {
      if (diagnostic.where) problem.message.insert(0, diagnostic.where.str() + ": ");
      problems[identityOnDisk(plan.isScenario ? plan.key : plan.inputs.libraries.front())].push_back(
          std::move(problem));
      continue;
    }
    if (place.offset != Source::nowhere) pointAt(place, problem);
    problems[file->second].push_back(std::move(problem));
  }
  return problems;
}

}  // namespace rondel::detail
