#include "text/name_log.hpp"

#include <rondel/core/detail/stat_support.hpp>

#include "text/written_text.hpp"

namespace rondel::detail {

void NameLog::mention(NameScope scope, std::string_view typed, Place place, Mention::Role role, std::string_view name) {
  if (isProbe) {
    if (role != Mention::Role::definition || scope.kind == NameKind::keyword) offer(scope, typed);
    return;
  }
  if (place.source == nullptr || scope.kind == NameKind::syntax) return;
  // A row's components and fields have the places of its cells, and are spelt out only in the header.
  const bool isOfTitle =
      scope.kind == NameKind::component || scope.kind == NameKind::field || scope.kind == NameKind::keyword;
  if (isOfTitle && isPlainCell(place)) return;

  std::optional<ByteRange> found = place == lastPlace_ ? findWritten(place, typed, lastEnd_) : std::nullopt;
  if (!found) found = findWritten(place, typed);
  if (!found) return;
  lastPlace_ = place;
  lastEnd_ = found->end;
  mentions.push_back({{scope, name.empty() ? typed : name}, place.source, found->begin, found->end, role});
}

void NameLog::mentionPath(std::string_view path, Place place) {
  const std::size_t dot = path.find('.');
  const std::string_view component = path.substr(0, dot);
  mention({NameKind::component}, component, place);
  if (dot == std::string_view::npos) return;
  const std::string_view rest = path.substr(dot + 1);
  const std::size_t end = rest.find('.');
  mention({NameKind::field, component}, rest.substr(0, end), place);
  if (end != std::string_view::npos)
    plainText({std::string(rest.substr(end + 1)), place, rest.substr(0, end), 0, true});
}

void NameLog::mentionText(std::string_view text, Place place, const Field& field, bool isKey) {
  if (field.namesPrefab && !isKey) return mention({NameKind::prefab}, text, place);
  if (field.vocabulary == statVocabulary) return mentionPath(text, place);
  if (!field.vocabulary.empty()) return mention({NameKind::word, field.vocabulary}, text, place);
  if (field.choices.empty() || isKey) return plainText({std::string(text), place, field.name, 0, isKey});
  std::vector<std::string_view> words;
  for (const Choice& choice : field.choices) words.push_back(choice.name.view());
  offer({NameKind::choice, field.choicesName}, text, words);
  mention({NameKind::choice, field.choicesName}, text, place);
}

void NameLog::plainText(PlainText text) {
  if (!isProbe && !text.text.empty() && text.place.source != nullptr) plainTexts.push_back(std::move(text));
}

void NameLog::offer(NameScope scope, std::string_view typed, std::span<const std::string_view> names) {
  if (!isProbe || !hasCursor(typed)) return;
  typedSoFar = typed.substr(0, typed.find(cursor));
  offers.push_back({scope, {names.begin(), names.end()}});
}

}  // namespace rondel::detail
