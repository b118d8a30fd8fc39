#include "sheets/columns.hpp"

#include <algorithm>
#include <rondel/core/detail/codec.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/stat_support.hpp>

#include "format.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

using Kind = FieldType::Kind;

const FieldType& withoutOptional(const FieldType& type) { return type.kind == Kind::optional ? *type.item : type; }

bool looksLikeJson(std::string_view text) { return text.starts_with('[') || text.starts_with('{'); }

bool holdsText(const FieldType& type) { return type.valueKind() == Value::Kind::text || type.kind == Kind::entity; }

std::optional<Value> readFlag(std::string_view text, Place place, Report& report) {
  if (text == "1" || text == "x" || text == "X" || text == "y" || text == "Y") return true;
  if (text == "0" || text == "n" || text == "N") return false;
  if (const std::optional<bool> flag = flagWord(text)) return *flag;
  report.error(place, formatted("this cell must say yes or no, not {}", quote(text)));
  return std::nullopt;
}

std::optional<Value> readPlain(std::string_view text, const FieldType& type, Place place, const Numerals& numerals,
                               Report& report) {
  if (type.kind == Kind::boolean) return readFlag(text, place, report);
  if (type.isNumber()) return numerals.read(text, place, report);
  if (holdsText(type)) return text;
  if (type.kind != Kind::list || withoutOptional(*type.item).kind == Kind::list) {
    report.error(place, formatted("{} cannot be {}: give each of its parts a column, or write it as JSON", quote(text),
                                  type.str()));
    return std::nullopt;
  }
  Value::List items;
  for (const std::string_view item : cellItems(text)) {
    std::optional<Value> value = readPlain(item, withoutOptional(*type.item), place, numerals, report);
    if (!value) return std::nullopt;
    items.push_back(*std::move(value));
  }
  return items;
}

/// Walks from a component along the rest of a column's title.
class TitleReader {
 public:
  TitleReader(std::string_view title, Place place, const ComponentNames& components, const Reader& reader)
      : rest_(title), place_(place), components_(&components), reader_(reader) {}

  std::optional<SheetColumn> read() {
    const TypePtr component = components_->component(reader_, spelt(takeWord(), components_->names()), place_);
    if (!component) return std::nullopt;
    column_.path = {"components", component->name.str()};
    if (!rest_) return column_;
    if (folded(*rest_).starts_with("$priority.")) {
      takeWord();
      column_.path.insert(column_.path.end(), {"$priority", std::string(trimmed(rest_.value_or("")))});
      reader_.report().mention({NameKind::keyword}, column_.path.back(), place_);
      column_.type = &fieldType<int>;
      return column_;
    }
    for (bool isGood = enter(*component); isGood; isGood = goInward()) {
      if (!rest_) return column_;
    }
    return std::nullopt;
  }

 private:
  std::string_view takeWord() {
    const std::string_view all = rest_.value_or("");
    const std::size_t dot = all.find('.');
    rest_ = dot != std::string::npos ? std::optional(all.substr(dot + 1)) : std::nullopt;
    return trimmed(all.substr(0, dot));
  }

  /// The known name that differs only in its letter case, or else the one that was typed.
  std::string_view spelt(std::string_view typed, const Names& known) {
    const std::optional<std::size_t> index = known.find(typed) ? std::nullopt : known.findLoosely(typed);
    isRecased_ = index.has_value();
    return index ? known.all()[*index] : typed;
  }

  bool enter(const TypeInfo& record) {
    Names names;
    for (const Field& field : record.fields) names.add(field.name.view());
    field_ = matchField(reader_, record, spelt(takeWord(), names), place_);
    if (field_ != nullptr) reach(field_->name.str(), *field_->type, false);
    return field_ != nullptr;
  }

  void reach(std::string key, const FieldType& type, bool isKey) {
    column_.path.push_back(std::move(key));
    column_.type = &withoutOptional(type);
    column_.takesNull = isKey || type.kind == Kind::optional;
  }

  bool goInward() {
    const FieldType& type = *column_.type;
    if (type.kind == Kind::record) return enter(type.record());
    if (type.kind != Kind::map) {
      reader_.report().error(place_, formatted("{} is {}, so the title cannot go on after it{}", column_.path.back(),
                                               type.str(), type.kind == Kind::list ? ": put | between its items" : ""));
      return false;
    }
    const bool isLast = withoutOptional(*type.item).valueKind() != Value::Kind::map;
    reach(keyFor(isLast ? trimmed(std::exchange(rest_, {}).value_or("")) : takeWord()), *type.item, true);
    return true;
  }

  /// No list says how a map's keys are spelt. So where the title's capitals were not the field's, neither are they
  /// taken for the key's.
  std::string keyFor(std::string_view typed) const {
    if (field_->vocabulary != statVocabulary) return isRecased_ ? folded(typed) : std::string(typed);
    const std::optional<SheetColumn> stat = TitleReader(typed, place_, *components_, reader_).read();
    return stat && stat->path.size() == 3 ? stat->path[1] + '.' + stat->path[2] : std::string(typed);
  }

  std::optional<std::string_view> rest_;
  Place place_;
  const ComponentNames* components_;
  Reader reader_;
  SheetColumn column_;
  const Field* field_ = nullptr;
  /// Whether the last name was typed in another letter case than its own.
  bool isRecased_ = false;
};

}  // namespace

std::vector<std::string_view> SheetColumn::numbersIn(std::string_view cell) const {
  if (type == nullptr || !type->leaf().isNumber() || looksLikeJson(cellText(cell))) return {};
  return cellItems(cellText(cell));
}

std::optional<JsonTree> SheetColumn::read(std::string_view cell, Place place, const Numerals& numerals,
                                          Report& report) const {
  const std::string_view text = cellText(cell);
  if (takesNull && trimmed(cell) == "null") return JsonTree(Value(), place);
  if (type != nullptr && !holdsText(*type) && looksLikeJson(text)) {
    std::vector<Diagnostic> faults;
    std::optional<JsonTree> json;
    catchInto(faults, [&] {
      Report own;
      const auto document = parseDocument(std::string(text), "", own);
      own.finish();
      json.emplace(Json(*document).value(), place);
    });
    // A list's first word may well be in brackets.
    const bool mayBeWords = type->kind == Kind::list && holdsText(*type->item) && !text.starts_with('{') &&
                            text.find('"') == std::string::npos;
    if (!json && !mayBeWords) report.error(place, "in this cell's JSON, " + faults.front().message);
    if (json || !mayBeWords) return json;
  }
  std::optional<Value> value = readPlain(text, type != nullptr ? *type : fieldType<bool>, place, numerals, report);
  if (value && type == nullptr) value = value->as<bool>() ? Value(Value::Map()) : Value();
  return value ? std::optional(JsonTree(*value, place)) : std::nullopt;
}

std::optional<SheetColumn> readColumn(std::string_view title, Place place, const ComponentNames& components,
                                      const Reader& reader) {
  return TitleReader(title, place, components, reader).read();
}

void PrefabRow::add(const SheetColumn& column, JsonTree value, Report& report) {
  const std::vector<std::string>& path = column.path;
  if (whole_ != nullptr && std::ranges::mismatch(whole_->path, path).in1 == whole_->path.end()) {
    const std::string other = joined(std::vector(whole_->path.begin() + 1, whole_->path.end()), ".");
    report.error(value.place,
                 whole_->type == nullptr
                     ? formatted("{} is turned off, and yet has a value here: leave one of the two out", other)
                     : formatted("{} is given twice: leave one of the two out", other));
    return;
  }
  if (column.type != nullptr || value.kind == Value::Kind::null) whole_ = &column;
  JsonTree* object = &tree;
  for (auto key = path.begin(); key + 1 != path.end(); ++key) {
    const bool isOpen = !object->items.empty() && object->items.back().key == *key;
    object = isOpen ? &object->items.back() : &object->add(*key, {Value::Map(), value.place});
  }
  object->add(path.back(), std::move(value));
}

}  // namespace rondel::detail
