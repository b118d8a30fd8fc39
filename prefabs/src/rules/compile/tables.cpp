#include "rules/compile/tables.hpp"

#include <algorithm>
#include <map>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"
#include "rules/vm/convert.hpp"

namespace rondel::detail::lang {

namespace {

using Kind = Type::Kind;

Kind kindOf(Json json) {
  if (json.isNumber()) return Kind::number;
  if (json.isBoolean()) return Kind::flag;
  if (json.isText()) return Kind::text;
  return json.isList() ? Kind::list : Kind::map;
}

bool hasWholeKey(Json member) {
  const std::optional<std::int64_t> number = parseExactly<std::int64_t>(member.key());
  return number && std::to_string(*number) == member.key();
}

/// Finds one type for values that stand in like places, such as a column's cells. Objects are maps if all that they
/// hold has one type, and otherwise records.
class TypeFinder {
 public:
  struct Conflict {
    Json first;
    Json second;
  };

  /// Null if there is none, and then `conflict` says why.
  TypeRef typeOf(std::span<const Json> values) {
    if (values.empty()) return simple(Kind::number);
    looks_ += values.size();
    if (looks_ > mostLooks)
      throw Fault("it is too large or too irregular: split it, or give its rows the same columns");
    const Kind kind = kindOf(values.front());
    const auto other = std::ranges::find_if(values, [&](Json json) { return kindOf(json) != kind; });
    if (other != values.end()) {
      conflict = {values.front(), *other};
      return nullptr;
    }
    if (kind != Kind::list && kind != Kind::map) return simple(kind);

    std::vector<Json> inner;
    for (const Json json : values) {
      for (const Json item : json) {
        if (!item.isNull()) inner.push_back(item);
      }
    }
    if (TypeRef item = typeOf(inner)) {
      const bool hasWholeKeys = kind == Kind::map && !inner.empty() && std::ranges::all_of(inner, hasWholeKey);
      return std::make_shared<const Type>(Type{.kind = kind, .item = std::move(item), .hasWholeKeys = hasWholeKeys});
    }
    return kind == Kind::map ? recordOf(inner) : nullptr;
  }

  static std::string describe(const Conflict& conflict) {
    const auto one = [](Json json) {
      return formatted("{}{} at line {}", json.key().empty() ? "" : quote(json.key()) + " is ", json.shown(),
                       json.place().location().line());
    };
    return formatted("{}, and {}", one(conflict.first), one(conflict.second));
  }

  Conflict conflict;

 private:
  static constexpr std::size_t mostLooks = 50'000'000;

  TypeRef recordOf(std::span<const Json> members) {
    const Conflict why = conflict;
    std::map<std::string_view, std::vector<Json>> columns;
    for (const Json member : members) columns[member.key()].push_back(member);
    Type record{Kind::record};
    for (const auto& [name, cells] : columns) {
      TypeRef type = typeOf(cells);
      if (!type) return nullptr;
      record.columns.push_back({name, std::move(type)});
    }
    record.conflict = formatted(" ({})", describe(why));
    return std::make_shared<const Type>(std::move(record));
  }

  std::size_t looks_ = 0;
};

Cell cellOf(Json json, const Type& type, Arena& arena) {
  if (json.isNull()) return {};
  if (type.kind == Kind::text) return arena.text(json.text());
  if (type.isPlain()) return fromValue(json.value(), type, arena);
  std::vector<Cell> cells(type.columns.size());
  std::vector<Cell> values;
  for (const Json item : json) {
    if (type.kind == Kind::list) {
      cells.push_back(cellOf(item, *type.item, arena));
    } else if (item.isNull()) {
      continue;
    } else if (type.kind == Kind::map) {
      cells.push_back(arena.text(item.key()));
      values.push_back(cellOf(item, *type.item, arena));
    } else {
      const auto column =
          std::ranges::lower_bound(type.columns, item.key(), {}, [](const auto& one) { return one.name.view(); });
      cells[static_cast<std::size_t>(column - type.columns.begin())] = cellOf(item, *column->type, arena);
    }
  }
  cells.insert(cells.end(), values.begin(), values.end());
  const Cell row = arena.copyOf(cells);
  if (type.kind == Kind::map) sortEntries(row, arena);
  return row;
}

bool hasKey(Json record, std::string_view key) {
  for (const Json cell : record) {
    if (cell.key() == key) return true;
  }
  return false;
}

/// A column that a record lacks reads as zero, so a slip in its name would pass unseen.
void noteMisspeltColumns(std::span<const Json> values, const Type& type, Report& report) {
  constexpr std::size_t mostColumns = 256;  // Each is compared with each.
  if (type.kind != Kind::record && (type.item == nullptr || type.item->isPlain())) return;
  std::map<std::string_view, std::vector<Json>> columns;
  for (const Json json : values) {
    for (const Json item : json) columns[type.kind == Kind::record ? item.key() : ""].push_back(item);
  }
  if (type.kind != Kind::record) return noteMisspeltColumns(columns[""], *type.item, report);
  std::vector<std::string_view> usual;
  for (const auto& column : type.columns) {
    const std::vector<Json>& cells = columns[column.name.view()];
    noteMisspeltColumns(cells, *column.type, report);
    if (cells.size() > 1) usual.push_back(column.name.view());
  }
  if (usual.empty() || columns.size() > mostColumns) return;
  for (const Json record : values) {
    for (const Json cell : record) {
      const std::string_view likely = columns[cell.key()].size() == 1 ? likelySpelling(cell.key(), usual) : "";
      if (likely.empty() || hasKey(record, likely)) continue;
      report.note(cell.keyPlace(),
                  formatted("only this row has a column {}; did you mean {}?", quote(cell.key()), quote(likely)));
    }
  }
}

/// `column` is the same for all that stand in like places.
void mentionTexts(Json json, std::uint64_t table, std::uint64_t column, std::uint64_t depth, NameLog& log) {
  if (json.isText()) log.plainText({std::string(json.text()), json.place(), {}, column});
  if (!json.isList() && !json.isObject()) return;
  const std::uint64_t keys = table + 2 * depth;
  for (const Json item : json) {
    if (depth == 0 && item.key() == "patch" && item.value() == true) continue;
    if (item.key().starts_with('$')) {
      mentionTexts(item, table, column, depth, log);  // A patch's operator, such as $append.
      continue;
    }
    if (json.isObject()) log.plainText({std::string(item.key()), item.keyPlace(), {}, keys, true});
    // The outermost keys are those of rows, and the deeper ones those of columns.
    const std::uint64_t inner = json.isList() ? column : keys + 1 + (depth != 0 ? Name(item.key()).hash() : 0);
    mentionTexts(item, table, inner, depth + 1, log);
  }
}

}  // namespace

void mentionTable(Json json, NameLog& log) {
  mentionTexts(json, Name(json.key()).hash(), Name(json.key()).hash() - 1, 0, log);
}

Table readTable(Json json, const Reader& reader) {
  if (!json.isNull() && !json.isText()) return readConstant(json, reader);
  reader.mismatch(json, "a table", "an object, a list, a number, true, false, or the name of a .csv or .tsv file");
  return {};
}

Table readConstant(Json json, const Reader& reader) {
  if (NameLog* log = reader.report().log) mentionTable(json, *log);
  Table table;
  try {
    TypeFinder finder;
    if (const TypeRef type = finder.typeOf(std::array{json})) {
      table.value = cellOf(json, *type, table.arena);
      table.type = type;
      noteMisspeltColumns(std::array{json}, *type, reader.report());
    } else {
      reader.report().error(finder.conflict.second.place(),
                            formatted("a list's items, and a column's cells, must be of one type: {}",
                                      TypeFinder::describe(finder.conflict)));
    }
  } catch (const Fault& fault) {
    reader.report().error(json.keyPlace(), formatted("cannot load the table {}: {}", quote(json.key()), fault.what()));
  }
  return table;
}

}  // namespace rondel::detail::lang
