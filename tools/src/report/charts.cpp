#include "report/charts.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/inspection.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/effects.hpp>

#include "format.hpp"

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

/// A game may have an `Effect` of its own.
bool hasStandardEffects(const World& world) { return world.registry().findComponent("Effect") == typeOf<Effect>(); }

}  // namespace

void Charts::lookWithinRounds(bool look) {
  if (look) {
    player_->world().addTracer(*this);
    narrowTracer(player_->world(), *this, [this](std::uint32_t page, Name /*keyword*/) {
      Mask mask = 0;
      for (const Unit& unit : units_) mask |= bitIn(page, unit.entity.slot);
      return mask;
    });
  } else {
    player_->world().removeTracer(*this);
  }
}

void Charts::beginRound(const Scenario::Step& step) {
  const auto* update = std::get_if<Scenario::Update>(&step.action);
  advances_ = update != nullptr && update->isExact;
  began_ = from_ = to_ = player_->world().time();
}

void Charts::record(const TraceEntry& entry) {
  using Kind = TraceEntry::Kind;
  if (const double now = player_->world().time(); now != to_) from_ = std::exchange(to_, now);
  if (entry.kind == Kind::handlerBegan || entry.kind == Kind::handlerSkipped || entry.kind == Kind::note) return;
  const auto isUnit = [&](Handle entity) { return std::ranges::find(units_, entity, &Unit::entity) != units_.end(); };
  // After any dispatch, since its rules may have written to another entity.
  if (entry.kind == Kind::dispatchEnded || isUnit(entry.entity) || isUnit(entry.entity.parent())) look();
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
  if (std::exchange(series.latest, value) != value) changes_.push_back({&series, value, looks_ + 1, from_, to_});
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

void Charts::look() {
  const std::size_t known = changes_.size();
  const bool hasEffects = hasStandardEffects(player_->world());
  for (Unit& unit : units_) {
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
  if (const double now = player_->world().time(); now != to_) from_ = std::exchange(to_, now);
  findUnits();
  look();
  for (const Change& change : changes_) {
    const double step =
        static_cast<double>(round.number - 1) + static_cast<double>(change.look) / static_cast<double>(looks_);
    const double played = std::min(round.played - round.dt + (change.to - began_), round.played);
    change.series->curve.add(advances_ ? Curve::Point{step, played, change.to - change.from, change.value}
                                       : Curve::Point{step, round.played, round.dt, change.value});
  }
  changes_.clear();
  looks_ = 0;
}

Value Charts::data(const Scenario& scenario) const {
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
                                {"health", unit.fields[0].curve.data()},
                                {"shield", unit.fields[1].curve.data()},
                                {"fields", listed(unit.fields, 2)},
                                {"effects", listed(unit.effects, 0)},
                                {"destroyed", unit.isDestroyed}});
  }
  return all;
}

}  // namespace rondel::detail
