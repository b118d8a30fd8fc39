#include "report/charts.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/components/life.hpp>
#include <rondel/components/shield.hpp>
#include <rondel/core/detail/inspection.hpp>

namespace rondel::detail {
namespace {

constexpr std::size_t mostUnits = 24;

template <class Component>
std::optional<double> valueOf(Entity entity, double Component::* field) {
  const Component* component = entity.getComponent<Component>();
  return component != nullptr && !std::isnan(component->*field) ? std::optional(component->*field) : std::nullopt;
}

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

void Charts::record(const TraceEntry& entry) {
  if (entry.kind != TraceEntry::Kind::handlerEnded && entry.kind != TraceEntry::Kind::dispatchBegan) return;
  if (std::ranges::find(units_, entry.entity.handle(), &Unit::entity) != units_.end()) look();
}

void Charts::findUnits() {
  for (auto named = player_->names().begin(); named != player_->names().end() && !isCut_; ++named) {
    const Handle handle = named->first;
    const Scenario::NameIndex name = named->second;
    const Entity entity = player_->world().entity(handle);
    if (!entity.hasComponent<Life>() && !entity.hasComponent<Shield>()) continue;
    const auto isOwn = [&](const Unit& unit) { return unit.name == name && unit.entity == handle; };
    if (std::ranges::any_of(units_, isOwn)) continue;
    isCut_ = units_.size() == mostUnits;
    if (!isCut_) units_.push_back({name, handle});
  }
}

void Charts::look() {
  const std::size_t known = changes_.size();
  for (std::size_t index = 0; index < units_.size(); ++index) {
    Unit& unit = units_[index];
    const Entity entity = player_->entity(unit.name);
    // Its curves end when its name goes to another entity, or a restore takes the name away.
    const bool isNamed = entity.handle() == unit.entity;
    if (isNamed) unit.isDestroyed = !entity.alive();
    const auto note = [&](Series Unit::* series, std::optional<double> value) {
      if (std::exchange((unit.*series).latest, value) != value) changes_.push_back({index, series, value, looks_ + 1});
    };
    note(&Unit::health, isNamed ? valueOf(entity, &Life::health) : std::nullopt);
    note(&Unit::shield, isNamed ? valueOf(entity, &Shield::value) : std::nullopt);
  }
  if (changes_.size() > known) ++looks_;
}

void Charts::endRound(const Round& round) {
  findUnits();
  look();
  for (const Change& change : changes_) {
    const double share = static_cast<double>(change.look) / static_cast<double>(looks_);
    (units_[change.unit].*change.series)
        .curve.add({static_cast<double>(round.number - 1) + share, round.played, round.dt, change.value});
  }
  changes_.clear();
  looks_ = 0;
}

Value Charts::data(const Scenario& scenario) const {
  Value::List all;
  std::map<Scenario::NameIndex, int> uses;
  for (const Unit& unit : units_) {
    const int use = ++uses[unit.name];
    all.emplace_back(Value::Map{{"name", scenario.names[unit.name] + (use > 1 ? " (" + std::to_string(use) + ')' : "")},
                                {"health", unit.health.curve.data()},
                                {"shield", unit.shield.curve.data()},
                                {"destroyed", unit.isDestroyed}});
  }
  return all;
}

}  // namespace rondel::detail
