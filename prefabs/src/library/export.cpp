// A library's prefabs as a spreadsheet.

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/codec.hpp>
#include <rondel/core/detail/values.hpp>

#include "format.hpp"
#include "library/loader.hpp"
#include "sheets/cells.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

using Kind = FieldType::Kind;

const FieldType& typeOfPart(const FieldType& type, std::string_view key) {
  return type.item != nullptr ? *type.item : *type.record().field(key).type;
}

/// What a file writes to turn `initial` into `value`. Only the world entity has a name outside a scenario.
Value editFor(const Value& value, const Value& initial, const FieldType& type) {
  if (type.kind == Kind::optional && !value.isNull()) return editFor(value, initial, *type.item);
  if (value.kind() != Value::Kind::map) {
    return mapItems(value, [](const Value& item) {
      if (item.kind() != Value::Kind::entity) return item;
      return item.as<Handle>() ? Value("world") : Value();
    });
  }
  Value::Map entries;
  for (const auto& [key, item] : value.entries()) {
    const Value* old = initial.find(key);
    if (item.kind() == Value::Kind::number && !std::isfinite(item.as<double>())) continue;
    entries.emplace_back(key, editFor(item, old != nullptr ? *old : Value(), typeOfPart(type, key)));
  }
  for (const auto& entry : initial.entries()) {
    if (value.find(entry.first) == nullptr) entries.emplace_back(entry.first, Value());
  }
  return entries;
}

/// A component's fields. One that follows another is left out while it is equal, so that it goes on following; and so
/// is a default that no file could spell.
Value editFor(const Prefab::Part& part) {
  Value::Map fields;
  for (const Field& field : part.value.type()->fields) {
    const Value value = field.read(part.value.data());
    const bool isUnspellable = value == Handle{} || (field.type->isNumber() && !std::isfinite(value.as<double>()));
    if (!isUnspellable && (field.follows.empty() || value != part.value.get(field.follows)))
      fields.emplace_back(field.name.view(), editFor(value, field.initial, *field.type));
  }
  Value::Map priorities;
  for (const Priority& moved : part.priorities) priorities.emplace_back(moved.keyword.view(), moved.priority);
  if (!priorities.empty()) fields.emplace_back("$priority", std::move(priorities));
  return fields;
}

bool isPlainItem(const Value& item) {
  if (item.kind() != Value::Kind::text)
    return item.kind() == Value::Kind::number || item.kind() == Value::Kind::boolean;
  const auto text = item.as<std::string_view>();
  return !text.empty() && text == trimmed(text) && text.find_first_of("|[{") == std::string::npos;
}

std::string plainText(const Value& item, const FieldType& type) {
  if (item.kind() == Value::Kind::text) return item.as<std::string>();
  if (item.kind() == Value::Kind::boolean) return item.as<bool>() ? "yes" : "no";
  if (type.leaf().kind == Kind::float32) return formatted("{}", item.as<float>());
  return toJson(item);
}

std::string cellFor(const Value& value, const FieldType& type) {
  if (value.kind() == Value::Kind::text) return guardedText(value.as<std::string_view>());
  if (isPlainItem(value)) return plainText(value, type);
  if (value.kind() != Value::Kind::list || value.items().empty() || !std::ranges::all_of(value.items(), isPlainItem))
    return toJson(value);
  std::vector<std::string> items;
  for (const Value& item : value.items()) items.push_back(plainText(item, type));
  return guardedText(joined(items, "|"));
}

class SheetWriter {
 public:
  explicit SheetWriter(const Library& library) : library_(&library) {}

  std::vector<std::vector<std::string>> write() {
    for (const Prefab& prefab : library_->prefabs()) addRow(prefab);
    std::vector<std::vector<std::string>> cells(rows_.size() + 1, std::vector<std::string>(columns_.size()));
    std::vector<std::size_t> places(columns_.size());
    std::size_t next = 0;
    for (const auto& [key, number] : columns_) {
      places[number] = next;
      cells.front()[next++] = guardedText(key.second);
    }
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (auto& [column, text] : rows_[row]) cells[row + 1][places[column]] = std::move(text);
    }
    return cells;
  }

 private:
  /// The prefab's own columns come first, then each component's in the order of its fields, and then the children.
  using Rank = std::tuple<int, std::string_view, std::size_t>;

  void put(const Rank& rank, const std::string& title, std::string text) {
    rows_.back().emplace_back(columns_.try_emplace({rank, title}, columns_.size()).first->second, std::move(text));
  }

  void addRow(const Prefab& prefab) {
    const LibraryData& data = dataOf(*library_);
    const Definition& definition = data.definitions.all()[data.require(prefab.name())];
    rows_.emplace_back();
    // The reader passes over a row that has only a name that starts with #.
    if (prefab.name().starts_with('#')) put({1, {}, 0}, "abstract", "no");
    put({}, "name", guardedText(prefab.name()));
    if (!definition.doc.empty()) put({3, {}, 1}, "doc", guardedText(definition.doc));
    Value::List was;
    for (const auto& former : definition.was) was.emplace_back(former.first);
    if (!was.empty()) put({1, {}, 1}, "was", cellFor(was, fieldType<Symbol>));
    for (const Prefab::Part& part : prefab.parts()) addComponent(part);
    if (!prefab.children().empty()) put({3, {}, 0}, "children", toJson(childrenOf(prefab)));
  }

  void addComponent(const Prefab::Part& part) {
    const TypeInfo& type = *part.value.type();
    const std::size_t before = rows_.back().size();
    const Value fields = editFor(part);
    for (const auto& [name, value] : fields.entries()) {
      const Field* field = type.findField(name);
      const Rank rank{2, type.name.view(),
                      field != nullptr ? field - type.fields.data() + 1 : std::ssize(type.fields) + 1};
      const std::string title = formatted("{}.{}", type.name.view(), name);
      if (field == nullptr) {
        for (const auto& [keyword, priority] : value.entries())
          put(rank, formatted("{}.{}", title, keyword), priority.str());
      } else if (value != field->initial || field->required ||
                 (value != Value::List() && value != Value::Map() && value != "" && !value.isNull())) {
        addValue(rank, title, value, *field->type);
      }
    }
    if (rows_.back().size() == before) put({2, type.name.view(), 0}, type.name.str(), "yes");
  }

  /// A struct or a map gets a column for each part, unless a title could not spell one of its keys.
  void addValue(const Rank& rank, const std::string& title, const Value& value, const FieldType& type) {
    if (type.kind == Kind::optional) return addValue(rank, title, value, *type.item);
    const auto fitsTitle = [&](const auto& entry) {
      const std::string& key = entry.first;
      return !key.empty() && key == trimmed(key) &&
             (key.find('.') == std::string::npos || typeOfPart(type, key).valueKind() != Value::Kind::map);
    };
    if (value.kind() != Value::Kind::map || value.entries().empty() || !std::ranges::all_of(value.entries(), fitsTitle))
      return put(rank, title, cellFor(value, type));
    for (const auto& [key, item] : value.entries()) {
      const FieldType& part = typeOfPart(type, key);
      if (!item.isNull() || part.kind != Kind::entity) addValue(rank, formatted("{}.{}", title, key), item, part);
    }
  }

  [[nodiscard]] Value::Map bodyOf(const Prefab& prefab) const {
    Value::Map components;
    for (const Prefab::Part& part : prefab.parts())
      components.emplace_back(part.value.type()->name.view(), editFor(part));
    Value::Map body{{"kind", prefab.name()}, {"components", std::move(components)}};
    if (!prefab.children().empty()) body.emplace_back("children", childrenOf(prefab));
    return body;
  }

  /// One that is just another row's prefab is given by its name.
  [[nodiscard]] Value childrenOf(const Prefab& prefab) const {
    Value::List all;
    for (const auto& [child, role, count] : prefab.children()) {
      Value::Map entry = bodyOf(child);
      if (const auto own = library_->findPrefab(child.name()); own && keptBodyOf(*own) == entry)
        entry = {{"extends", child.name()}};
      if (!role.empty()) entry.emplace_back("as", role);
      if (count != 1) entry.emplace_back("count", count);
      all.emplace_back(std::move(entry));
    }
    return all;
  }

  const Value::Map& keptBodyOf(const Prefab& prefab) const {
    const auto [body, isNew] = bodies_.try_emplace(prefab.name());
    if (isNew) body->second = bodyOf(prefab);
    return body->second;
  }

  const Library* library_;
  /// Each column's number, in the order of first use.
  std::map<std::pair<Rank, std::string>, std::size_t> columns_{{{Rank(), "name"}, 0}};
  std::vector<std::vector<std::pair<std::size_t, std::string>>> rows_;
  mutable std::map<std::string_view, Value::Map> bodies_;
};

}  // namespace

std::vector<std::vector<std::string>> sheetOf(const Library& library) { return SheetWriter(library).write(); }

}  // namespace rondel::detail
