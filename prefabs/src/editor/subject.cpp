#include "editor/subject.hpp"

#include <algorithm>

#include "editor/completion.hpp"

namespace rondel::detail {
namespace {

/// The prefab that has an edit of a component or a field whose key is there.
std::string prefabEditedAt(const Analysis& names, Place key) {
  for (const Definition& definition : dataOf(names.library).definitions.all()) {
    for (const Edits& edits : definition.edits) {
      for (const ComponentEdit& edit : edits) {
        if (edit.place == key || std::ranges::count(edit.fields, key, &ComponentEdit::OfField::place) != 0)
          return definition.name.str();
      }
    }
  }
  return {};
}

void findRule(const Analysis& names, const Source& source, std::size_t offset, Subject& subject) {
  const std::string_view text = source.text();
  for (const auto& [start, trigger, component, handler, doc] : names.log.rules) {
    if (trigger.source != &source || offset < start.offset) continue;
    const bool isJson = text[start.offset] == '{';
    const std::size_t end = isJson ? endOfWritten(trigger) : text.find_first_of("{\n", trigger.offset);
    const bool isInHeading = offset <= end && (!isJson || offset >= trigger.offset);
    const TypePtr type = isInHeading ? names.library.registry().findComponent(component) : nullptr;
    if (!type || handler >= type->handlers.size()) continue;
    subject.rule = &type->handlers[handler];
    subject.docOfRule = doc;
  }
}

/// The last mention in a range that `wants`, or null.
template <class Wants>
const Mention* lastIn(std::span<const Mention> mentions, std::uint32_t begin, std::uint32_t end, Wants wants) {
  const Mention* found = nullptr;
  for (auto one = std::ranges::lower_bound(mentions, begin, {}, &Mention::begin);
       one != mentions.end() && one->begin < end; ++one)
    found = wants(*one) ? &*one : found;
  return found;
}

void findInCell(const Analysis& names, const Source& source, std::uint32_t offset, Subject& subject, ByteRange& bytes) {
  const Source::Cells& cells = *source.cells;
  const auto [row, column] = cells.at(offset);
  const std::size_t title = cells.rows[cells.headerRow] + column;
  if (row <= cells.headerRow || title >= cells.rows[cells.headerRow + 1]) return;
  const std::span<const Mention> mentions = names.mentionsIn(source);
  const Mention* prefab = lastIn(mentions, cells.starts[cells.rows[row]], cells.starts[cells.rows[row + 1]],
                                 [](const Mention& one) { return one.role < Mention::Role::use; });
  const Mention* field = lastIn(mentions, cells.starts[title], cells.starts[title + 1], [](const Mention& one) {
    return one.key.scope.kind == NameKind::component || one.key.scope.kind == NameKind::field;
  });
  if (prefab == nullptr || field == nullptr) return;
  subject.thing = thingOf(field->key, names.log, names.library);
  subject.prefab = prefab->key.name.view();
  bytes.begin = cells.starts[cells.rows[row] + column];
  bytes.end = endOfWritten({&source, bytes.begin});
}

}  // namespace

std::optional<Subject> findSubject(const Analysis& names, const Source& source, const FileView& view,
                                   std::size_t offset) {
  Subject subject{.library = names.library, .hasPrefabs = names.hasPrefabs};
  findRule(names, source, offset, subject);
  const auto at = static_cast<std::uint32_t>(offset);
  ByteRange bytes{at, at};
  if (const Mention* mention = names.mentionAt(source, offset)) {
    subject.thing = thingOf(mention->key, names.log, names.library);
    subject.prefab = prefabEditedAt(names, {&source, mention->begin - 1});
    bytes = {mention->begin, mention->end};
  } else if (subject.rule != nullptr) {
    subject.thing = {NameKind::keyword, {}, subject.rule->keyword.str()};
  } else if (source.cells) {
    findInCell(names, source, at, subject, bytes);
  }
  const std::optional<TextRange> range = subject.thing.name.empty() ? std::nullopt : view.rangeOf(bytes);
  if (!range) return std::nullopt;
  subject.range = *range;
  return subject;
}

}  // namespace rondel::detail
