#include "editor/was_edits.hpp"

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>

#include "format.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

class WasWriter {
 public:
  WasWriter(const Source& source, const Mention& definition)
      : source_(&source),
        text_(source.text()),
        name_(definition.key.name.view()),
        isField_(definition.key.scope.kind == NameKind::field),
        isRules_(isRulesFile(pathFromText(source.file()))) {}

  void extend(NameLog::Was was, std::string_view newName) {
    for (Place item = was.place; item.offset < text_.size();) {
      if (const std::optional<ByteRange> bytes = findWritten(item, newName); bytes && isWholeItem(*bytes)) {
        edits.push_back({source_->shared_from_this(), *bytes, std::string(name_)});
        return;
      }
      const std::size_t next = skipBlanks(text_, endOfWritten(item));
      if (source_->cells || !was.isList || !text_.substr(next).starts_with(',')) break;
      item.offset = static_cast<std::uint32_t>(skipBlanks(text_, next + 1));
    }
    const std::size_t at = was.place.offset;
    if (source_->cells) return extendCell(at);
    if (was.isList) return text_[at] == '[' ? insert(at + 1, spelt()) : insert(at, spelt() + ", ");
    insert(at, '[' + spelt() + ", ");
    insert(endOfWritten(was.place), "]");
  }

  void addToRules(NameLog::Extent extent) {
    if (!isField_) return insert(extent.options, " was " + spelt());
    if (extent.options == 0) return insert(extent.end, formatted(" {{was: {}}}", spelt()));
    insert(extent.options, "was: " + spelt() + (text_[skipBlanks(text_, extent.options)] == '}' ? "" : ", "));
  }

  void addToJson(ByteRange key) {
    const std::size_t value = skipBlanks(text_, skipBlanks(text_, key.end + 1) + 1);
    if (text_[value] != '{') {
      insert(value, R"({"default": )");
      return insert(endOfValue(text_, value), formatted(R"(, "was": {}}})", spelt()));
    }
    const std::size_t first = text_.find_first_not_of(" \t\n", value + 1);
    const std::string_view gap = text_.substr(value + 1, first - value - 1);
    const bool isEmpty = text_[skipBlanks(text_, first)] == '}';
    // It gets a line of its own if the other keys have.
    const std::size_t line = gap.rfind('\n');
    insert(first, R"("was": )" + spelt() +
                      (isEmpty ? "" : ',' + std::string(line != std::string_view::npos ? gap.substr(line) : " ")));
  }

  void addToSheet(std::uint32_t name) {
    const Source::Cells& cells = *source_->cells;
    const auto column = static_cast<std::size_t>(
        std::ranges::find_if(cells.header, [](const std::string& title) { return isWord(title, "was"); }) -
        cells.header.begin());
    for (std::size_t row = cells.headerRow; column == cells.header.size() && row + 1 < cells.rows.size(); ++row) {
      if (rowText(row) == rowText(cells.headerRow)) fill(row, column, "was");
    }
    const bool needsQuotes = name_.find_first_of(std::string{cells.delimiter, '"'}) != std::string_view::npos;
    fill(cells.at(name).first, column, needsQuotes ? formatted("\"{}\"", name_) : std::string(name_));
  }

  std::vector<SourceEdit> edits;

 private:
  void insert(std::size_t offset, std::string text) {
    const auto at = static_cast<std::uint32_t>(offset);
    edits.push_back({source_->shared_from_this(), {at, at}, std::move(text)});
  }

  [[nodiscard]] std::string spelt() const {
    if (!isRules_) return toJson(name_);
    return !isField_ && isName(name_) ? std::string(name_) : formatted("'{}'", name_);
  }

  /// `big:orc` has the word `orc`, and is another name.
  [[nodiscard]] bool isWholeItem(ByteRange bytes) const {
    constexpr std::string_view borders = "\"'|,; \t\n{";
    return borders.find(text_[bytes.begin - 1]) != std::string_view::npos &&
           (bytes.end == text_.size() || borders.find(text_[bytes.end]) != std::string_view::npos);
  }

  void extendCell(std::size_t cell) {
    std::size_t at = text_.find_first_not_of(' ', cell);
    const bool isQuoted = text_[at] == '"';
    at += isQuoted ? 1 : 0;
    if (text_[at] != '[') return insert(at, std::string(name_) + '|');
    const std::string_view mark = isQuoted ? "\"\"" : "\"";
    insert(at + 1, formatted("{0}{1}{0}{2}", mark, name_, text_[at + 1] == ']' ? "" : ","));
  }

  [[nodiscard]] std::string_view rowText(std::size_t row) const {
    const Source::Cells& cells = *source_->cells;
    return text_.substr(cells.starts[cells.rows[row]],
                        cells.starts[cells.rows[row + 1]] - 1 - cells.starts[cells.rows[row]]);
  }

  /// For a cell that is blank, or that its row ends before.
  void fill(std::size_t row, std::size_t column, std::string text) {
    const Source::Cells& cells = *source_->cells;
    const std::size_t width = cells.rows[row + 1] - cells.rows[row];
    if (column >= width)
      return insert(cells.starts[cells.rows[row + 1]] - 1, std::string(column + 1 - width, cells.delimiter) + text);
    const std::size_t cell = cells.rows[row] + column;
    edits.push_back({source_->shared_from_this(), {cells.starts[cell], cells.starts[cell + 1] - 1}, std::move(text)});
  }

  const Source* source_;
  std::string_view text_;
  std::string_view name_;
  bool isField_;
  bool isRules_;
};

}  // namespace

std::vector<SourceEdit> editsForWas(const NameLog& log, const Mention& definition, std::string_view newName) {
  const NameLog::Position position{definition.source, definition.begin};
  const auto was = log.formerNames.find(position);
  WasWriter writer(was != log.formerNames.end() ? *was->second.place.source : *definition.source, definition);
  if (was != log.formerNames.end()) {
    writer.extend(was->second, newName);
  } else if (definition.source->cells) {
    writer.addToSheet(definition.begin);
  } else if (const auto extent = log.extents.find(position); extent != log.extents.end()) {
    writer.addToRules(extent->second);
  } else {
    writer.addToJson({definition.begin, definition.end});
  }
  return writer.edits;
}

}  // namespace rondel::detail
