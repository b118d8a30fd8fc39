#include "balance/duel.hpp"

#include <algorithm>
#include <cmath>
#include <list>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/prefabs/detail/explanation.hpp>
#include <rondel/prefabs/detail/text.hpp>

#include "balance/fight_error.hpp"
#include "format.hpp"

namespace rondel::detail {
namespace {

/// Whether an object's keys are the format's, or the user's own, of which one may well be "doc"; and those inside it
/// too.
enum class Keys : std::uint8_t { words, names, allNames };

/// A definition without what changes no result: docs, and the order of keys.
Value essenceOf(const Value& value, Keys keys = Keys::words) {
  const Keys inner = keys == Keys::allNames ? keys : Keys::words;
  if (value.kind() == Value::Kind::list) {
    Value::List items = value.items();
    for (Value& item : items) item = essenceOf(item, inner);
    return items;
  }
  if (value.kind() != Value::Kind::map) return value;
  Value::Map entries;
  for (const auto& [key, item] : value.entries()) {
    const std::string word = keys != Keys::words ? "" : folded(key);
    if (word != "doc")
      entries.emplace_back(key, essenceOf(item, word == "fields" || word == "default" ? Keys::names : inner));
  }
  return sortedMap(std::move(entries));
}

Value valueOf(const Field& field) { return Value::List{field.initial, field.min, field.max}; }

Value valueOf(const TypeInfo& type) {
  Value::Map fields;
  for (const Field& field : type.fields) fields.emplace_back(field.name.view(), valueOf(field));
  Value::List handlers;
  for (const HandlerInfo& handler : type.handlers)
    handlers.emplace_back(Value::List{handler.keyword, handler.priority, handler.always});
  return Value::List{essenceOf(type.definition), sortedMap(std::move(fields)), handlers};
}

Value valueOf(const Prefab& prefab) {
  Value::Map components;
  for (const auto& [value, priorities] : prefab.parts()) {
    Value::Map fields;
    for (const Field& field : value.type()->fields) fields.emplace_back(field.name.view(), field.read(value.data()));
    for (const Priority& moved : priorities) fields.emplace_back('$' + moved.keyword.str(), moved.priority);
    components.emplace_back(value.type()->name.view(), sortedMap(std::move(fields)));
  }
  for (const auto& [child, role, count] : prefab.children())
    components.emplace_back(formatted("${}", components.size()),
                            Value::List{child.name(), role, count, valueOf(child)});
  return components;
}

}  // namespace

void Tally::add(const Ending& ending) {
  const auto& [first, second] = ending.fighters;
  seconds.add(ending.seconds);
  if (first.dead != second.dead) health.at(first.dead ? 1 : 0).add(first.dead ? second.health : first.health);
  if (!first.dead && !second.dead) ++stalemates;
  rolledDice = rolledDice || ending.rolledDice;
}

void Tally::add(const Tally& other) {
  seconds.add(other.seconds);
  health[0].add(other.health[0]);
  health[1].add(other.health[1]);
  stalemates += other.stalemates;
  rolledDice = rolledDice || other.rolledDice;
}

Rate::Rate(std::uint64_t count, std::uint64_t runs) {
  if (runs == 0) return;
  constexpr double z = 1.959963984540054;
  const auto all = static_cast<double>(runs);
  share = static_cast<double>(count) / all;
  const double centre = share + z * z / (2 * all);
  const double reach = z * std::sqrt(share * (1 - share) / all + z * z / (4 * all * all));
  if (count != 0) low = (centre - reach) / (1 + z * z / all);
  if (count != runs) high = (centre + reach) / (1 + z * z / all);
}

std::string fingerprintOf(const Library& library) {
  const Registry& registry = library.registry();
  Value::Map all;
  for (const TypePtr& type : registry.components()) all.emplace_back("component " + type->name.str(), valueOf(*type));
  for (const EventInfo& event : registry.events()) {
    for (const Field& extra : event.extras)
      all.emplace_back(formatted("extra {} {}", event.keyword.view(), extra.name.view()), valueOf(extra));
  }
  for (const Prefab& prefab : registry.prefabs())
    all.emplace_back(formatted("prefab {}", prefab.name()), valueOf(prefab));
  for (const RuleWord& word : ruleWords(registry)) {
    const bool isTable = word.kind == RuleWord::Kind::table;
    if (word.compiled)
      all.emplace_back((isTable ? "table " : "function ") + word.name.str(),
                       essenceOf(word.definition, isTable ? Keys::allNames : Keys::words));
  }
  if (const std::optional<Prefab>& world = worldOf(library)) all.emplace_back("world", valueOf(*world));
  return formatted("{:016x}", Name(toJson(sortedMap(std::move(all)))).hash());
}

Duel runDuel(const DuelPlan& plan, const Library& library, const Crew& crew) {
  const std::array prefabs{library.prefab(plan.units[0]), library.prefab(plan.units[1])};
  struct Corner {
    Ring ring;
    Tally tally{};
  };
  std::list<Corner> corners;
  shareOut(plan.ownRuns(), crew, [&] {
    return [&, &own = corners.emplace_back(Corner{Ring(library, plan.maxEntities)})](const Job& job) {
      const std::uint64_t run = job.number * plan.shards + plan.shard;
      const Bout bout{&prefabs.front(), &prefabs.back(), true, seedOfRun(plan.seed, run), plan.tick, &job};
      own.tally.add(namingFight(bout, run, [&] { return own.ring.fight(bout); }));
    };
  });
  Duel duel{plan};
  for (const Corner& corner : corners) duel.tally.add(corner.tally);
  return duel;
}

}  // namespace rondel::detail
