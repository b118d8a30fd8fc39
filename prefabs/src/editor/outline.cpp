#include <algorithm>

#include "editor/subject.hpp"

namespace rondel::detail {
namespace {

struct Declared {
  std::string name;
  NameKind kind;
  ByteRange label;
  ByteRange whole;
};

/// A row, a declaration of a `.rules` file, or a key with its value. Of any other name, just that.
ByteRange extentOf(const Analysis& names, const Source& source, ByteRange label) {
  if (const auto& cells = source.cells) {
    const std::size_t row = cells->at(label.begin).first;
    return {cells->starts[cells->rows[row]], cells->starts[cells->rows[row + 1]] - 1};
  }
  if (const auto known = names.log.extents.find({&source, label.begin}); known != names.log.extents.end())
    return {known->second.begin, known->second.end};
  const std::string_view text = source.text();
  const std::size_t colon = skipBlanks(text, label.end + 1);
  if (!text.substr(label.end).starts_with('"') || colon >= text.size() || text[colon] != ':') return label;
  return {label.begin - 1, static_cast<std::uint32_t>(endOfValue(text, skipBlanks(text, colon + 1)))};
}

std::vector<Declared> declarationsIn(const Analysis& names, const Source& source) {
  std::vector<Declared> all;
  for (const Mention& one : names.mentionsIn(source)) {
    const NameKind kind = one.key.scope.kind;
    if (one.role < Mention::Role::use && kind != NameKind::local && kind != NameKind::argument)
      all.push_back({one.key.name.str(), kind, {one.begin, one.end}, extentOf(names, source, {one.begin, one.end})});
  }
  for (const auto& [start, trigger, component, handler, doc] : names.log.rules) {
    const TypePtr type = trigger.source == &source ? names.library.registry().findComponent(component) : nullptr;
    if (!type || handler >= type->handlers.size()) continue;
    const ByteRange label{trigger.offset, endOfWritten(trigger)};
    const HandlerInfo& rule = type->handlers[handler];
    const bool isJson = source.text()[start.offset] == '{';
    all.push_back({rule.every.tick == nullptr
                       ? "on " + rule.keyword.str()
                       : "every " + std::string(source.text().substr(label.begin, label.end - label.begin)),
                   NameKind::syntax, label,
                   isJson ? ByteRange{start.offset, static_cast<std::uint32_t>(endOfValue(source.text(), start.offset))}
                          : extentOf(names, source, {start.offset, label.end})});
  }
  std::ranges::stable_sort(all, {}, [](const Declared& one) { return one.label.begin; });
  return all;
}

}  // namespace

std::vector<OutlineItem> outlineOf(const Analysis& names, const Source& source, const FileView& view) {
  std::vector<OutlineItem> items;
  for (Declared& one : declarationsIn(names, source)) {
    const std::optional<TextRange> label = view.rangeOf(one.label);
    if (!label) continue;
    TextRange whole = view.rangeOf(one.whole).value_or(*label);
    whole = {std::min(whole.begin, label->begin), std::max(whole.end, label->end)};
    const bool isInside =
        !items.empty() && whole.begin >= items.back().whole.begin && whole.end <= items.back().whole.end;
    (isInside ? items.back().inner : items).push_back({std::move(one.name), one.kind, whole, *label});
  }
  return items;
}

}  // namespace rondel::detail
