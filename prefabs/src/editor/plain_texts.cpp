#include "editor/plain_texts.hpp"

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>
#include <tuple>

#include "text/written_text.hpp"

namespace rondel::detail {
namespace {

/// A key that a spreadsheet gives has the place of its value, and is spelt out above that.
std::optional<ByteRange> bytesOf(const PlainText& text) {
  const auto& cells = text.place.source->cells;
  if (cells && text.isKey) {
    const std::size_t title = cells->rows[cells->headerRow] + cells->at(text.place.offset).second;
    const auto above = title < cells->rows[cells->headerRow + 1] && cells->at(text.place.offset).second != 0
                           ? findWritten({text.place.source, cells->starts[title]}, text.text)
                           : std::nullopt;
    if (above) return above;
  }
  return findWritten(text.place, text.text);
}

class PlainTexts {
 public:
  PlainTexts(const NameLog& log, const LibraryData& library) : log_(&log), library_(&library) {
    for (const RuleWord& word : ruleWords(library.registry)) {
      if (word.kind != RuleWord::Kind::choices) continue;
      for (const Value& choice : word.definition.items()) choices_.emplace(choice.as<Symbol>().view(), word.name);
    }
    for (const Mention& mention : log.mentions) {
      const NameKind kind = mention.key.scope.kind;
      if (kind == NameKind::word || (kind == NameKind::choice && mention.key.scope.owner.empty()))
        ambiguous_.insert(mention.key.name.view());
    }
    for (const PlainText& text : log.plainTexts) count(text);
    for (const PlainText& text : log.plainTexts) {
      const auto fails = [&](NameScope scope) { return mayHold(text, scope) && !isMostly(text, scope); };
      if (!isInCode(text) && isRead(text) && std::ranges::any_of(meaningsOf(text), fails)) ambiguous_.insert(text.text);
    }
  }

  void addTo(std::vector<Mention>& mentions) const {
    // Text in code comes a second time with its field, if it has one.
    std::set<NameLog::Position> withField;
    for (const PlainText& text : log_->plainTexts) {
      if (!text.field.empty()) withField.emplace(text.place.source, text.place.offset);
    }
    const PlainText* last = nullptr;
    for (const PlainText& text : log_->plainTexts) {
      const std::vector<NameScope> meanings = meaningsOf(text);
      if (isInCode(text) && withField.contains({text.place.source, text.place.offset})) continue;
      if (meanings.empty()) {
        addStat(text, mentions);
        continue;
      }
      // The items of a list in a cell have one place.
      const bool isNextItem = last != nullptr && last->place == text.place && last->text == text.text;
      auto bytes = isNextItem ? findWritten(text.place, text.text, mentions.back().end) : bytesOf(text);
      if (!bytes) continue;
      last = &text;
      for (const NameScope scope : meanings) {
        const bool isLikely = isInCode(text) ? meanings.size() == 1 && !ambiguous_.contains(text.text)
                                             : isRead(text) && mayHold(text, scope) && isMostly(text, scope);
        mentions.push_back({{scope, text.text},
                            text.place.source,
                            bytes->begin,
                            bytes->end,
                            isLikely ? Mention::Role::likely : Mention::Role::doubtful});
      }
    }
  }

 private:
  using ColumnKey = std::tuple<Symbol, std::uint64_t, bool>;
  struct Column {
    std::set<std::string_view> texts;
    /// How many of those are names of each scope.
    std::map<NameScope, std::size_t> names;
  };

  static bool isInCode(const PlainText& text) { return text.field.empty() && text.column == 0; }
  static ColumnKey columnOf(const PlainText& text) { return {text.field, text.column, text.isKey}; }
  [[nodiscard]] bool isRead(const PlainText& text) const {
    return text.field.empty() || log_->fieldsRead.contains(text.field.view());
  }

  /// Rules get a component's name as text only from `event.component`, and from a dispatch's `stoppedBy`.
  static bool mayHold(const PlainText& text, NameScope scope) {
    return scope.kind != NameKind::component || text.field == "component";
  }

  /// Text such as "Rage.cap", which is how `statChanged` names a stat.
  void addStat(const PlainText& text, std::vector<Mention>& mentions) const {
    const std::string_view whole = text.text;
    const std::size_t dot = whole.find('.');
    const TypePtr type =
        dot != std::string_view::npos ? library_->registry.findComponent(whole.substr(0, dot)) : nullptr;
    const std::string_view field = whole.substr(dot + 1, whole.find('.', dot + 1) - dot - 1);
    if (!type || type->findField(field) == nullptr) return;
    const std::optional<ByteRange> first = findWritten(text.place, type->name.view());
    const std::optional<ByteRange> second = first ? findWritten(text.place, field, first->end) : std::nullopt;
    if (!second) return;
    const auto role = text.field == PlainText::shown ? Mention::Role::doubtful : Mention::Role::likely;
    mentions.push_back({{{NameKind::component}, type->name}, text.place.source, first->begin, first->end, role});
    mentions.push_back({{{NameKind::field, type->name}, field}, text.place.source, second->begin, second->end, role});
  }

  [[nodiscard]] std::vector<NameScope> meaningsOf(const PlainText& text) const {
    std::vector<NameScope> all;
    if (library_->registry.findComponent(text.text)) all.push_back({NameKind::component});
    if (!all.empty() && text.field == "component") return all;
    if (library_->definitions.names().find(text.text)) all.push_back({NameKind::prefab});
    for (auto [word, end] = choices_.equal_range(text.text); word != end; ++word)
      all.push_back({NameKind::choice, word->second});
    return all;
  }

  void count(const PlainText& text) {
    Column& column = columns_[columnOf(text)];
    if (!column.texts.insert(text.text).second) return;
    for (const NameScope scope : meaningsOf(text)) ++column.names[scope];
  }

  [[nodiscard]] bool isMostly(const PlainText& text, NameScope scope) const {
    const Column& column = columns_.at(columnOf(text));
    return 2 * column.names.at(scope) >= column.texts.size();
  }

  const NameLog* log_;
  const LibraryData* library_;
  /// The names of the choices that have each word.
  std::multimap<std::string_view, Symbol> choices_;
  std::map<ColumnKey, Column> columns_;
  std::set<std::string_view> ambiguous_;
};

}  // namespace

void addNamesInPlainTexts(const NameLog& log, const LibraryData& library, std::vector<Mention>& mentions) {
  PlainTexts(log, library).addTo(mentions);
}

}  // namespace rondel::detail
