#include "rules/vm/lists.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/vm/convert.hpp"

namespace rondel::detail::lang {

namespace {

using Kind = Type::Kind;

double whole(double number, std::string_view what) {
  if (!(std::abs(number - std::round(number)) <= 1e-9))
    throw Fault(formatted("{} must be a whole number, not {}: round it", what, number));
  return std::round(number);
}

/// From 0 to `most`.
std::size_t howMany(Cell number, std::size_t most) {
  return static_cast<std::size_t>(std::clamp(whole(number.number(), "a count"), 0.0, static_cast<double>(most)));
}

std::size_t placeOfKey(Cell map, Symbol key) {
  return static_cast<std::size_t>(std::ranges::lower_bound(map.keys(), key, {}, &Cell::text) - map.keys().begin());
}

Cell* findKey(Cell map, Symbol key) {
  const std::span<const Cell> all = map.keys();
  const auto isAt = [&](std::size_t place) { return place < all.size() && all[place].text() == key; };
  // Where each key was last found, in a map of that size. Rules ask the same tables for the same keys again and again.
  thread_local std::array<std::uint32_t, 1024> guesses{};
  std::uint32_t& place = guesses[((Name(key).hash() >> 40U) + all.size()) % guesses.size()];
  if (isAt(place)) return &map.values()[place];
  // Comparing a few hashes is quicker than halving by the text.
  const std::size_t found = all.size() > 24
                                ? placeOfKey(map, key)
                                : static_cast<std::size_t>(std::ranges::find(all, key, &Cell::text) - all.begin());
  if (!isAt(found)) return nullptr;
  place = static_cast<std::uint32_t>(found);
  return &map.values()[found];
}

Cell* findItem(const Call& call, Cell container) {
  if (known(call.site.type).kind == Kind::map) return findKey(container, call[1].text());
  const std::optional<std::size_t> index = indexWithin(call[1].number(), container.items().size());
  return index ? &container.items()[*index] : nullptr;
}

bool equal(Cell a, Cell b, const Type& type, const Call& call) {
  if (type.kind == Kind::number) return a.number() == b.number();
  if (type.kind == Kind::text) return a.text() == b.text();
  if (type.isPlain()) return a.bits == b.bits;
  const auto allEqual = [&](std::span<const Cell> xs, std::span<const Cell> ys, const TypeRef& item) {
    call.spend(std::min(xs.size(), ys.size()));
    return std::ranges::equal(xs, ys, [&](Cell x, Cell y) { return equal(x, y, known(item), call); });
  };
  if (type.kind == Kind::map)
    return allEqual(a.keys(), b.keys(), simple(Kind::text)) && allEqual(a.values(), b.values(), type.item);
  if (type.item) return allEqual(a.items(), b.items(), type.item);
  for (std::size_t index = 0; index < type.columns.size(); ++index) {
    if (!equal(a.column(index), b.column(index), known(type.columns[index].type), call)) return false;
  }
  return true;
}

std::optional<std::size_t> search(const Call& call, Cell list, Cell wanted) {
  const Type& item = known(known(call.site.type).item);
  const auto found = std::ranges::find_if(list.items(), [&](Cell one) { return equal(one, wanted, item, call); });
  const auto index = static_cast<std::size_t>(found - list.items().begin());
  call.spend(index);
  return index < list.items().size() ? std::optional(index) : std::nullopt;
}

Cell withNewKey(const Call& call) {
  const auto place = static_cast<std::ptrdiff_t>(placeOfKey(call[0], call[1].text()));
  const Cell map = call.arena().row(call[0].items().size() + 2);
  const auto insert = [&](std::span<const Cell> from, Cell added, std::span<Cell> to) {
    *std::copy(from.begin(), from.begin() + place, to.begin()) = added;
    std::copy(from.begin() + place, from.end(), to.begin() + place + 1);
  };
  insert(call[0].keys(), call[1], map.keys());
  insert(call[0].values(), call[2], map.values());
  return map;
}

Cell replaced(const Call& call, bool inPlace) {
  const Type& type = known(call.site.type);
  if (type.kind == Kind::record || type.kind == Kind::optional) {
    const Cell record = call.arena().row(type.kind == Kind::record ? type.columns.size() : 1);
    for (std::size_t index = 0; index < record.items().size(); ++index)
      record.items()[index] = index == call.site.number ? call[1] : call[0].column(index);
    return record;
  }
  const Cell* old = findItem(call, call[0]);
  if (old == nullptr && type.kind == Kind::map) return withNewKey(call);
  if (old == nullptr) failIndex(call[1].number(), call[0].items().size());
  const Cell row = inPlace ? call[0] : call.arena().copyOf(call[0].items());
  row.items()[static_cast<std::size_t>(old - call[0].items().data())] = call[2];
  return row;
}

}  // namespace

std::optional<std::size_t> indexWithin(double index, std::size_t count) {
  index = whole(index, "an index");
  return index >= 0 && index < static_cast<double>(count) ? std::optional(static_cast<std::size_t>(index))
                                                          : std::nullopt;
}

void failIndex(double index, std::size_t count) {
  throw Fault(formatted("there is no item {} in {}. To allow that, write lookup(list, index, fallback)", index,
                        count == 0 ? "an empty list" : formatted("a list whose items are 0 to {}", count - 1)));
}

void failKey(Symbol key, std::span<const std::string_view> keys) {
  const std::string_view likely = likelySpelling(key.view(), keys);
  throw Fault(formatted("there is no key {} here{} To allow that, write lookup(map, key, fallback)", quote(key.view()),
                        likely.empty() ? "." : formatted("; did you mean {}?", quote(likely))));
}

Cell makeRow(const Call& call) { return call.arena().copyOf(call.arguments); }

Cell itemOf(const Call& call) {
  if (const Cell* item = findItem(call, call[0])) return *item;
  if (known(call.site.type).kind != Kind::map) failIndex(call[1].number(), call[0].items().size());
  std::vector<std::string_view> all;
  for (const Cell key : call[0].keys()) all.push_back(key.text().view());
  failKey(call[1].text(), all);
}

Cell itemOrElse(const Call& call) {
  const Cell* item = findItem(call, call[0]);
  return item != nullptr ? *item : call[2];
}

Cell columnOf(const Call& call) { return call[0].column(call.site.number); }

Cell isAbsent(const Call& call) { return Cell::of(call[0].items().empty()); }

Cell withItem(const Call& call) { return replaced(call, false); }

Cell withOwnItem(const Call& call) {
  const Cell row = replaced(call, call[0].bits != 0 && call[0].as<Row*>()->exclusive != 0);
  row.as<Row*>()->exclusive = 1;
  return row;
}

Cell share(const Call& call) {
  // A constant is never exclusive, so threads do not write to what they share.
  if (Row* row = call[0].as<Row*>(); row != nullptr && row->exclusive != 0) row->exclusive = 0;
  return call[0];
}

Cell joinLists(const Call& call) {
  const std::span<const Cell> added = call[1].items();
  if (added.empty()) return call[0];
  const std::size_t size = call[0].items().size() + added.size();
  Row* old = call[0].as<Row*>();
  Cell list{};
  if (old != nullptr && old->room >= added.size()) {
    list = call.arena().viewOf({old->items, size});
    list.as<Row*>()->room = (old->room - added.size()) & 0x7fff'ffffU;
    old->room = 0;
    call.spend(added.size());
  } else {
    list = call.arena().row(size, size / 2);
    std::ranges::copy(call[0].items(), list.items().begin());
  }
  std::ranges::copy(added, list.items().last(added.size()).begin());
  return list;
}

Cell areEqual(const Call& call) {
  const Type& type = known(call.site.type);
  const bool same = equal(call[0], call[1], type, call);
  if (same || call.scratch.evidence == nullptr || call.site.isInFunction || type.kind != Kind::list)
    return Cell::of(same);
  const std::span<const Cell> xs = call[0].items();
  const std::span<const Cell> ys = call[1].items();
  const auto [x, y] =
      std::ranges::mismatch(xs, ys, [&](Cell a, Cell b) { return equal(a, b, known(type.item), call); });
  call.scratch.evidence->mismatch = {static_cast<std::size_t>(x - xs.begin()),
                                     x != xs.end() ? toValue(*x, known(type.item), call.arena()) : Value(),
                                     y != ys.end() ? toValue(*y, known(type.item), call.arena()) : Value()};
  return Cell::of(false);
}

Cell isIn(const Call& call) {
  if (known(call.site.type).kind == Kind::map) return Cell::of(findKey(call[1], call[0].text()) != nullptr);
  return Cell::of(search(call, call[1], call[0]).has_value());
}

Cell startList(const Call& call) {
  const std::size_t room = call[0].items().size() * call.site.number;
  return call.arena().viewOf({call.arena().take(room), 0});
}

Cell addToList(const Call& call) {
  Row& row = *call[0].as<Row*>();
  for (const Cell cell : call.arguments.subspan(1)) row.items[row.count++] = cell;
  return call[0];
}

Cell sortList(const Call& call) {
  const std::vector<Type::Column>& by = known(call.site.type).columns;
  const std::span<Cell> cells = call[0].items();
  const Cell list = call.arena().row(cells.size() / (1 + by.size()));
  for (std::size_t index = 0; index < list.items().size(); ++index)
    list.items()[index] = Cell::of(&cells[index * (1 + by.size())]);
  call.spend(cells.size() * static_cast<std::size_t>(std::bit_width(list.items().size())) / 2);
  // Ties go by place, as `std::stable_sort` would allocate.
  std::ranges::sort(list.items(), [&](Cell first, Cell second) {
    const Cell* a = first.as<Cell*>();
    const Cell* b = second.as<Cell*>();
    for (std::size_t key = 1; key <= by.size(); ++key) {
      const Kind kind = known(by[key - 1].type).kind;
      if (kind == Kind::flag && a[key].flag() != b[key].flag()) return b[key].flag();
      if (kind == Kind::text && a[key].text() != b[key].text()) return a[key].text() < b[key].text();
      if (kind != Kind::number || a[key].number() == b[key].number()) continue;
      if (std::isunordered(a[key].number(), b[key].number())) throw Fault("cannot sort by what is not a number");
      return a[key].number() < b[key].number();
    }
    return a < b;
  });
  for (Cell& item : list.items()) item = *item.as<Cell*>();
  return list;
}

Cell count(const Call& call) {
  return Cell::of(
      static_cast<double>((known(call.site.type).kind == Kind::map ? call[0].keys() : call[0].items()).size()));
}

Cell first(const Call& call) { return call[0].column(0); }

Cell last(const Call& call) { return call[0].items().empty() ? Cell{} : call[0].items().back(); }

Cell take(const Call& call) {
  return call.arena().viewOf(call[0].items().first(howMany(call[1], call[0].items().size())));
}

Cell drop(const Call& call) {
  return call.arena().viewOf(call[0].items().subspan(howMany(call[1], call[0].items().size())));
}

Cell reverse(const Call& call) {
  const Cell list = call.arena().copyOf(call[0].items());
  std::ranges::reverse(list.items());
  return list;
}

Cell permutations(const Call& call) {
  constexpr std::size_t mostItems = 9;
  const std::span<const Cell> items = call[0].items();
  if (items.size() > mostItems)
    throw Fault(
        formatted("permutations takes up to the limit of {} items, and this list has {}", mostItems, items.size()));
  std::array<std::size_t, mostItems> all{};
  const std::span order(all.data(), items.size());
  std::iota(order.begin(), order.end(), 0);
  std::size_t count = 1;
  for (const std::size_t place : order) count *= place + 1;
  const Cell orders = call.arena().row(count);
  for (Cell& one : orders.items()) {
    one = call.arena().row(items.size());
    std::ranges::transform(order, one.items().begin(), [&](std::size_t place) { return items[place]; });
    std::ranges::next_permutation(order);
  }
  return orders;
}

Cell indexOf(const Call& call) {
  const std::optional<std::size_t> index = search(call, call[0], call[1]);
  return Cell::of(index ? static_cast<double>(*index) : -1);
}

Cell range(const Call& call) {
  if (call[0].number() > longestList)
    throw Fault(formatted("a list of {} items is past the limit of {}", call[0].number(), longestList));
  const Cell list = call.arena().row(howMany(call[0], longestList));
  double next = 0;
  for (Cell& item : list.items()) item = Cell::of(next++);
  return list;
}

Cell keys(const Call& call) { return call.arena().viewOf(call[0].keys()); }

}  // namespace rondel::detail::lang
