#include "rules/vm/convert.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <rondel/core/detail/values.hpp>

#include "format.hpp"
#include "rules/vm/text.hpp"

namespace rondel::detail::lang {

namespace {

using FieldKind = FieldType::Kind;

bool holdsNumber(const Field& field, const FieldType& type) {
  return type.isNumber() || (type.kind == FieldKind::choice && field.choices.empty());
}

const Choice* findChoice(const Field& field, Symbol name) {
  const auto found = std::ranges::find(field.choices, name, &Choice::name);
  return found != field.choices.end() ? &*found : nullptr;
}

/// A field gets a copy of a long text each time that it is given, so each counts towards the limits on work and memory.
void countAsTaken(Cell text, Arena& arena) {
  if (const std::size_t size = text.text().view().size(); size > 64) arena.take(size / sizeof(Cell));
}

Cell loadItems(const Field& field, const FieldType& type, const void* member, Arena& arena) {
  const bool isMap = type.kind == FieldKind::map;
  const Cell row = arena.row(type.code.count(member) * (isMap ? 2 : 1));
  auto loadNext = [&, index = std::size_t{0}](Name key, const void* item) mutable {
    if (isMap) row.keys()[index] = arena.text(key);
    (isMap ? row.values() : row.items())[index++] = load(field, *type.item, item, arena);
  };
  type.code.visit(
      member,
      [](void* context, Name key, const void* item) { (*static_cast<decltype(loadNext)*>(context))(key, item); },
      &loadNext);
  if (isMap) sortEntries(row, arena);
  return row;
}

void storeItems(const Field& field, const FieldType& type, void* member, Cell value, const Arena& arena, bool appends) {
  const bool isMap = type.kind == FieldKind::map;
  const std::span<const Cell> items = isMap ? value.values() : value.items();
  auto storeOne = [&](std::size_t index, void* item) {
    store(field, *type.item, item, items[index], arena);
    return isMap ? value.keys()[index].text().view() : std::string_view();
  };
  (appends ? type.code.append : type.code.fill)(
      member, items.size(),
      [](void* context, std::size_t index, void* item) {
        return (*static_cast<decltype(storeOne)*>(context))(index, item);
      },
      &storeOne);
}

Value cutValue(Cell cell, const Type& type, const Arena& arena, std::size_t& left) {
  const auto inner = [&](Cell item, const TypeRef& itemType) { return cutValue(item, known(itemType), arena, left); };
  Value::List items;
  Value::Map entries;
  switch (type.kind) {
    case Type::Kind::number:
      return cell.number();
    case Type::Kind::flag:
      return cell.flag();
    case Type::Kind::entity:
      return cell.entity();
    case Type::Kind::text:
      return arena.holds(cell.text()) ? Value(cell.text().view()) : Value(cell.text());
    case Type::Kind::list:
      for (const Cell item : cell.items()) {
        if (left == 0) break;
        --left;
        items.push_back(inner(item, type.item));
      }
      if (items.size() < cell.items().size())
        items.emplace_back(formatted("... and {} more", cell.items().size() - items.size()));
      return items;
    case Type::Kind::map:
      for (std::size_t index = 0; index < cell.keys().size() && left > 0; ++index) {
        --left;
        entries.emplace_back(cell.keys()[index].text().view(), inner(cell.values()[index], type.item));
      }
      if (entries.size() < cell.keys().size()) entries.emplace_back("more", cell.keys().size() - entries.size());
      return entries;
    case Type::Kind::record:
      for (const Type::Column& column : type.columns)
        entries.emplace_back(column.name.view(), inner(cell.column(entries.size()), column.type));
      return entries;
    default:
      return type.kind != Type::Kind::optional || cell.items().empty() ? Value() : inner(cell.column(0), type.item);
  }
}

}  // namespace

void* opened(const FieldType*& type, void* member, bool edits) {
  for (; type->shared; type = type->code.opened) member = type->code.open(member, edits);
  return member;
}

Cell load(const Field& field, const FieldType& type, const void* member, Arena& arena) {
  if (type.shared) return load(field, *type.code.opened, type.code.open(const_cast<void*>(member), false), arena);
  if (type.kind == FieldKind::float64) return Cell::of(*static_cast<const double*>(member));
  if (type.kind == FieldKind::boolean) return Cell::of(*static_cast<const bool*>(member));
  if (type.kind == FieldKind::entity) return Cell::of(*static_cast<const Handle*>(member));
  if (type.kind == FieldKind::symbol) {
    const Symbol symbol = *static_cast<const Symbol*>(member);
    return &type == &fieldType<Text> && static_cast<const Text*>(member)->owner ? arena.text(symbol) : Cell::of(symbol);
  }
  if (type.kind == FieldKind::string) return arena.text(*static_cast<const std::string*>(member));
  if (holdsNumber(field, type)) return Cell::of(type.code.read(member).as<double>());
  if (type.kind == FieldKind::choice) {
    const auto chosen = std::ranges::find(field.choices, type.code.read(member), &Choice::number);
    return Cell::of(chosen != field.choices.end() ? chosen->name : Symbol());
  }
  if (type.kind != FieldKind::record) return loadItems(field, type, member, arena);
  const std::vector<Field>& fields = type.record().fields;
  const Cell record = arena.row(fields.size());
  std::ranges::transform(fields, record.items().begin(), [&](const Field& own) {
    return load(own, *own.type, static_cast<const std::byte*>(member) + own.offset, arena);
  });
  return record;
}

double fitted(const Field& field, const FieldType& type, double number) {
  if (!std::isfinite(number))
    throw Fault(formatted("{} would be {}, which is not a finite number", field.name.view(), number));
  number = std::clamp(number, field.min, field.max);
  if (type.kind == FieldKind::float64) return number;
  if (type.kind == FieldKind::float32)
    return std::clamp<double>(number, std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max());

  number = std::clamp(number, static_cast<double>(type.lowest), static_cast<double>(type.highest));
  if (std::abs(number - std::round(number)) > 1e-9) {
    throw Fault(
        formatted("{} is a whole number, and cannot hold the fraction {}: round it", field.name.view(), number));
  }
  return std::round(number);
}

Cell fitted(const Field& field, const FieldType& type, Cell value, Arena& arena) {
  if (holdsNumber(field, type)) return Cell::of(fitted(field, type, value.number()));
  if (type.kind == FieldKind::record) {
    const std::vector<Field>& fields = type.record().fields;
    const Cell record = arena.row(fields.size());
    for (std::size_t index = 0; index < fields.size(); ++index)
      record.items()[index] = fitted(fields[index], *fields[index].type, value.column(index), arena);
    return record;
  }
  if (type.item == nullptr) {
    if (type.valueKind() == Value::Kind::text) countAsTaken(value, arena);
    const bool isChoice = !field.choices.empty() && (type.kind == FieldKind::choice || type.kind == FieldKind::symbol);
    if (!isChoice || findChoice(field, value.text()) != nullptr) return value;
    const Field alone{field, field.name, &type};
    throw Fault(formatted("{} {}", field.name.view(), alone.fault(value.text().view())));
  }
  if (type.fixedSize && value.items().size() != *type.fixedSize) {
    throw Fault(
        formatted("{} must have exactly {} items, not {}", field.name.view(), *type.fixedSize, value.items().size()));
  }
  const Cell copy = arena.copyOf(value.items());
  for (const Cell key : type.kind == FieldKind::map ? copy.keys() : std::span<Cell>()) countAsTaken(key, arena);
  for (Cell& item : type.kind == FieldKind::map ? copy.values() : copy.items())
    item = fitted(field, *type.item, item, arena);
  return copy;
}

void append(const Field& field, const FieldType& type, void* member, Cell items, const Arena& arena) {
  const FieldType* list = &type;
  member = opened(list, member, true);
  if (list->code.count(member) + items.items().size() > longestList)
    throw Fault(formatted("{} would have more than the limit of {} items", field.name.view(), longestList));
  storeItems(field, *list, member, items, arena, true);
}

namespace {

/// Out of line, so that storing a number, a flag or a handle sets nothing up.
RONDEL_NOINLINE void storeOther(const Field& field, const FieldType& type, void* member, Cell value,
                                const Arena& arena) {
  if (type.shared) return store(field, *type.code.opened, type.code.open(member, true), value, arena);
  if (type.item != nullptr) return storeItems(field, type, member, value, arena, false);
  switch (type.kind) {
    case FieldKind::symbol:
      if (!arena.holds(value.text())) return type.code.write(member, value.text());
      return type.code.write(member,
                             &type == &fieldType<Text> ? Value(value.text().view()) : Symbol(value.text().view()));
    case FieldKind::string:
      static_cast<std::string*>(member)->assign(value.text().view());
      return;
    case FieldKind::record: {
      std::size_t index = 0;
      for (const Field& own : type.record().fields)
        store(own, *own.type, static_cast<std::byte*>(member) + own.offset, value.column(index++), arena);
      keepWithinLimits(type.record(), member, {});
      return;
    }
    default:
      if (!holdsNumber(field, type)) return type.code.write(member, findChoice(field, value.text())->number);
      // The highest 64-bit integers round up as doubles.
      const bool isHighest = type.kind != FieldKind::float32 && value.number() >= static_cast<double>(type.highest);
      type.code.write(member, isHighest ? Value(type.highest) : Value(value.number()));
  }
}

}  // namespace

void store(const Field& field, const FieldType& type, void* member, Cell value, const Arena& arena) {
  if (!type.shared && type.kind == FieldKind::float64) {
    *static_cast<double*>(member) = value.number();
  } else if (!type.shared && type.kind == FieldKind::boolean) {
    *static_cast<bool*>(member) = value.flag();
  } else if (!type.shared && type.kind == FieldKind::entity) {
    *static_cast<Handle*>(member) = value.entity();
  } else {
    storeOther(field, type, member, value, arena);
  }
}

bool keepWithinLimits(const TypeInfo& type, void* object, Symbol lowered) {
  bool any = false;
  for (const Field& field : type.fields) {
    if (field.atMost.empty() || (!lowered.empty() && field.atMost != lowered)) continue;
    const auto limit = type.field(field.atMost).read(object).as<double>();
    if (!(field.read(object).as<double>() > limit) || !std::isfinite(limit)) continue;
    field.write(object, fitted(field, *field.type, field.type->kind == FieldKind::integer ? std::floor(limit) : limit));
    keepWithinLimits(type, object, field.name);
    any = true;
  }
  return any;
}

void sortEntries(Cell map, Arena& arena) {
  if (std::ranges::is_sorted(map.keys(), {}, &Cell::text)) return;
  const Cell old = arena.copyOf(map.items());
  const std::span<Cell> order(arena.take(old.keys().size()), old.keys().size());
  for (std::size_t index = 0; index < order.size(); ++index) order[index] = Cell::of(index);
  std::ranges::sort(order, {}, [&](Cell index) { return old.keys()[index.as<std::size_t>()].text(); });
  for (std::size_t index = 0; index < order.size(); ++index) {
    map.keys()[index] = old.keys()[order[index].as<std::size_t>()];
    map.values()[index] = old.values()[order[index].as<std::size_t>()];
  }
}

Cell fromValue(const Value& value, const Type& type, Arena& arena) {
  if (value.isNull()) return {};
  const auto inner = [&](const Value& item, const TypeRef& itemType) {
    return fromValue(item, known(itemType), arena);
  };
  Cell row{};
  std::size_t index = 0;
  switch (type.kind) {
    case Type::Kind::number:
      return Cell::of(value.as<double>());
    case Type::Kind::flag:
      return Cell::of(value.as<bool>());
    case Type::Kind::entity:
      return Cell::of(value.as<Handle>());
    case Type::Kind::text:
      return Uninterned::isFreeText(value) ? arena.text(value.as<std::string_view>()) : Cell::of(value.as<Symbol>());
    case Type::Kind::list:
      row = arena.row(value.items().size());
      for (const Value& item : value.items()) row.items()[index++] = inner(item, type.item);
      return row;
    case Type::Kind::map:
      row = arena.row(2 * value.entries().size());
      for (const auto& [key, item] : value.entries()) {
        row.keys()[index] = arena.text(key);
        row.values()[index++] = inner(item, type.item);
      }
      sortEntries(row, arena);
      return row;
    case Type::Kind::record:
      row = arena.row(type.columns.size());
      for (const Type::Column& column : type.columns) {
        const Value* item = value.find(column.name.view());
        row.items()[index++] = item != nullptr ? inner(*item, column.type) : Cell{};
      }
      return row;
    default:
      return arena.copyOf(std::array{inner(value, type.item)});
  }
}

Value toValue(Cell cell, const Type& type, const Arena& arena, std::size_t mostItems) {
  return cutValue(cell, type, arena, mostItems);
}

}  // namespace rondel::detail::lang
