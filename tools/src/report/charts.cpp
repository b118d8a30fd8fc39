#include "report/charts.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/effects.hpp>

#include "format.hpp"
#include "trace/gatherer.hpp"
#include "trace/inspection.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t mostUnits = 24;
/// For each unit.
constexpr std::size_t mostFields = 10;
constexpr std::size_t mostEffects = 16;

std::optional<double> valueOf(Entity entity, Symbol component, Symbol field) {
  const TypePtr type = entity.hasComponent(component) ? entity.world().registry().findComponent(component) : nullptr;
  const Field* own = type ? type->findField(field) : nullptr;
  if (own == nullptr || !own->type->isNumber()) return std::nullopt;
  const auto value = entity.read(component, field).as<double>();
  return !std::isnan(value) ? std::optional(value) : std::nullopt;
}

}  // namespace

void Charts::beginRound(const Scenario::Step& step, TraceGatherer* record) {
  const auto* update = std::get_if<Scenario::Update>(&step.action);
  advances_ = update != nullptr && update->isExact;
  began_ = player_->world().time();
  if (record == nullptr) return;
  record->onChange = [this, record](Handle entity) {
    pass_ = record->passSeconds();
    look(entity);
  };
}

void Charts::findUnits() {
  const auto& named = player_->scenario().namedFields;
  for (const auto& bound : player_->names()) {
    const Handle handle = bound.first;
    const Scenario::NameIndex name = bound.second;
    const auto isOwn = [&](const Unit& unit) { return unit.name == name && unit.entity == handle; };
    if (isCut_ && units_.size() == mostUnits) return;
    if (std::ranges::any_of(units_, isOwn)) continue;

    Unit unit{name, handle, {{"Life", "health"}, {"Shield", "value"}}};
    for (auto field = named.lower_bound({name, {}, {}}); field != named.end() && std::get<0>(*field) == name; ++field) {
      const Series series{std::get<1>(*field), std::get<2>(*field)};
      const auto isSame = [&](const Series& other) { return other.name == series.name && other.field == series.field; };
      if (std::ranges::none_of(unit.fields, isSame)) unit.fields.push_back(series);
    }
    const Entity entity = player_->world().entity(handle);
    const auto hasValue = [&](const Series& series) { return valueOf(entity, series.name, series.field).has_value(); };
    if (std::ranges::none_of(unit.fields, hasValue) &&
        (!hasStandardEffects(player_->world()) || effectsOf(entity).empty()))
      continue;
    isCut_ = isCut_ || units_.size() == mostUnits || unit.fields.size() > mostFields;
    unit.fields.resize(std::min(unit.fields.size(), mostFields));
    if (units_.size() < mostUnits) units_.push_back(std::move(unit));
  }
}

void Charts::note(Series& series, std::optional<double> value) {
  if (std::exchange(series.latest, value) != value)
    changes_.push_back({&series, value, looks_ + 1, player_->world().time(), pass_});
}

void Charts::lookAtEffects(Unit& unit, Entity entity) {
  std::map<Symbol, double> stacks;
  for (const Entity effect : effectsOf(entity)) {
    if (!isDying(viewOf(player_->world()), effect)) stacks[effect.prefabName()] += effect.read(&Effect::stacks);
  }
  for (Series& series : unit.effects) {
    const auto held = stacks.extract(series.name);
    note(series, held ? std::optional(held.mapped()) : std::nullopt);
  }
  for (const auto& [name, count] : stacks) {
    isCut_ = isCut_ || unit.effects.size() == mostEffects;
    if (unit.effects.size() < mostEffects) note(unit.effects.emplace_back(Series{name}), count);
  }
}

void Charts::look(Handle changed) {
  const Handle parent = parentHandle(viewOf(player_->world()), changed);
  const std::size_t known = changes_.size();
  const bool hasEffects = hasStandardEffects(player_->world());
  for (Unit& unit : units_) {
    if (changed && unit.entity != changed && unit.entity != parent) continue;
    // Its curves end when its name goes to another entity, or a restore takes the name away.
    const bool isNamed = player_->entity(unit.name).handle() == unit.entity;
    const Entity entity = isNamed ? player_->entity(unit.name) : Entity();
    if (isNamed) unit.isDestroyed = !entity.alive();
    for (Series& series : unit.fields) note(series, valueOf(entity, series.name, series.field));
    if (hasEffects) lookAtEffects(unit, entity);
  }
  if (changes_.size() > known) ++looks_;
}

void Charts::endRound(const Round& round) {
  findUnits();
  pass_ = round.dt;
  look({});
  for (const Change& change : changes_) {
    const double step =
        static_cast<double>(round.number - 1) + static_cast<double>(change.look) / static_cast<double>(looks_);
    // A period or an expiry has its own time. All else in a frame is spread over the whole of it.
    const bool isEarly = round.dt > 0 && change.time < player_->world().time();
    const double played =
        isEarly ? std::min(round.played - round.dt + (change.time - began_), round.played) : round.played;
    change.series->curve.add({step, played, advances_ ? change.pass : isEarly ? 0 : round.dt, change.value});
  }
  changes_.clear();
  looks_ = 0;
}

Value Charts::data(const EventTree& tree) const {
  const Scenario& scenario = player_->scenario();
  const auto listed = [](const std::deque<Series>& all, std::size_t first) {
    Value::List list;
    for (auto series = all.begin() + static_cast<std::ptrdiff_t>(first); series != all.end(); ++series) {
      const std::string name = series->name.str() + (series->field.empty() ? "" : '.' + series->field.str());
      if (Value points = series->curve.data(); !points.items().empty())
        list.emplace_back(Value::Map{{"name", name}, {"points", points}});
    }
    return list;
  };
  Value::List all;
  std::map<Scenario::NameIndex, int> uses;
  for (const Unit& unit : units_) {
    const int use = ++uses[unit.name];
    all.emplace_back(Value::Map{{"name", scenario.names[unit.name] + (use > 1 ? formatted(" ({})", use) : "")},
                                {"unit", tree.unitOf(unit.entity)},
                                {"health", unit.fields[0].curve.data()},
                                {"shield", unit.fields[1].curve.data()},
                                {"fields", listed(unit.fields, 2)},
                                {"effects", listed(unit.effects, 0)},
                                {"destroyed", unit.isDestroyed}});
  }
  return all;
}

}  // namespace rondel::detail
