#include "replay/player.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/values.hpp>

#include "entity_limit.hpp"
#include "format.hpp"
#include "replay/paths.hpp"

namespace rondel::detail {
namespace {

template <class Change>
Value mapHandles(const Value& value, const Change& change) {
  return mapItems(value, [&](const Value& item) {
    return item.kind() == Value::Kind::entity && item.as<Handle>() ? change(item.as<Handle>()) : item;
  });
}

bool holdsEntities(const Field& field) { return field.type->contains(FieldType::Kind::entity); }

WorldOptions worldFor(const Scenario& scenario, const ReplayOptions& options) {
  std::uint64_t limit = spareEntities;
  for (const Scenario::Step& step : scenario.steps) {
    if (const auto* spawn = std::get_if<Scenario::Spawn>(&step.action))
      limit += static_cast<std::uint64_t>(spawn->count);
    if (const auto* load = std::get_if<Scenario::Load>(&step.action)) limit += load->entities;
  }
  return {.capacity = std::min<std::uint64_t>(options.maxEntities.value_or(limit), 4'000'000'000),
          .seed = options.seed.value_or(scenario.seed)};
}

}  // namespace

Player::Player(const Scenario& scenario, const ReplayOptions& options)
    : Player(scenario, World(scenario.library.registry(), worldFor(scenario, options))) {
  reseed_ = options.seed;
}

Player::Player(const Scenario& scenario, World world)
    : scenario_(&scenario), world_(std::move(world)), handles_(scenario.handles.size()) {
  for (Scenario::NameIndex name = 0; name < handles_.size(); ++name) bind(name, scenario.handles[name]);
}

std::int64_t Player::rounds(const Scenario::Step& step) {
  if (const auto* dispatch = std::get_if<Scenario::Dispatch>(&step.action)) return dispatch->times;
  const auto* update = std::get_if<Scenario::Update>(&step.action);
  return update != nullptr ? update->times : 1;
}

bool Player::acts(const Scenario::Step& step) {
  const auto& action = step.action;
  return !std::holds_alternative<Scenario::Expect>(action) && !std::holds_alternative<Scenario::Check>(action) &&
         !std::holds_alternative<Scenario::Repeat>(action) && !std::holds_alternative<Scenario::RepeatEnd>(action);
}

void Player::perform(const Scenario::Step& step) {
  std::visit([this](const auto& action) { act(action); }, step.action);
}

Entity Player::entity(Scenario::NameIndex name) const {
  const auto child = scenario_->children.find(name);
  if (child == scenario_->children.end() || handles_[name]) return world_.entity(handles_[name]);
  return world_.entity(entity(child->second.first).child(child->second.second));
}

std::string Player::nameOf(Handle entity) const {
  if (const auto name = nameOf_.find(entity); name != nameOf_.end()) return scenario_->names[name->second];
  const Entity child = world_.entity(entity);
  if (child.role().empty() || child.parent().child(child.role()) != child) return {};
  const std::string parent = nameOf(child.parent());
  return parent.empty() ? "" : formatted("{}/{}", parent, child.role());
}

void Player::bind(Scenario::NameIndex name, Handle entity) {
  nameOf_.erase(std::exchange(handles_[name], entity));
  if (entity) nameOf_.try_emplace(entity, name);
}

void Player::act(const Scenario::Spawn& step) {
  std::vector<Instance> own;
  for (const Prefab::Part& part : step.prefab.parts()) {
    if (std::ranges::any_of(part.value.type()->fields, holdsEntities)) own.push_back(bound(part.value));
  }
  Handle last;
  const Entity parent = step.parent ? entity(*step.parent) : Entity();
  for (std::int64_t made = 0; made < step.count; ++made)
    last = parent.alive() ? parent.spawnChild(step.prefab, own) : world_.spawn(step.prefab, own);
  if (step.as) bind(*step.as, last);
}

void Player::act(const Scenario::Dispatch& step) {
  keyword_ = step.keyword;
  event_.clear();
  for (const auto& [name, value] : step.data) event_.set(name, bound(value));
  outcome_ = entity(step.to).dispatchEvent(step.keyword, event_);
}

void Player::act(const Scenario::Update& step) { step.isExact ? world_.advance(step.dt) : world_.update(step.dt); }

void Player::act(const Scenario::Attach& step) {
  attachWithPriorities(entity(step.to), bound(step.component), step.seconds, step.priorities);
}

void Player::act(const Scenario::Remove& step) { entity(step.from).removeComponent(step.component); }

void Player::act(const Scenario::Destroy& step) { entity(step.entity).destroy(); }

void Player::act(const Scenario::Save& step) {
  auto& [snapshot, handles] = saves_[step.label];
  world_.save(snapshot);
  handles = handles_;
}

void Player::act(const Scenario::Restore& step) {
  const auto& [snapshot, handles] = saves_.at(step.label);
  world_.restore(snapshot);
  nameOf_.clear();
  handles_.assign(handles.size(), {});
  for (Scenario::NameIndex name = 0; name < handles.size(); ++name) bind(name, handles[name]);
}

void Player::act(const Scenario::Load& step) {
  step.restoreInto(world_, notes_);
  if (const std::optional<std::uint64_t> seed = std::exchange(reseed_, std::nullopt)) world_.random() = Random(*seed);
  nameOf_.clear();
  handles_.assign(handles_.size(), {});
  for (Scenario::NameIndex name = 0; name < handles_.size(); ++name) bind(name, scenario_->handles[name]);
  for (const auto& [name, handle] : step.names) bind(name, handle);
}

void Player::act(const Scenario::Set& step) {
  for (const Scenario::Set::Item& item : step.items) assign(*this, item, bound(item.value));
}

Value Player::run(const Scenario::Code& code, Evidence* evidence) {
  std::vector<Value> arguments;
  for (const std::optional<Scenario::NameIndex>& name : code.inputs) {
    Value::Map event;
    if (!name && (code.keyword.empty() || code.keyword == keyword_)) {
      for (const auto& [key, value] : event_) event.emplace_back(key.view(), value);
      event.insert(event.end(), {{"stopped", outcome_.stopped()}, {"stoppedBy", outcome_.stoppedBy()}});
    }
    arguments.push_back(name ? Value(entity(*name)) : Value(std::move(event)));
  }
  return code.run(world_, arguments, evidence);
}

double Player::measure(const Scenario::Measure& measure) {
  const Value value = run(measure.code);
  if (measure.isFlag) return value.as<bool>() ? 1 : 0;
  if (!std::isfinite(value.as<double>()))
    throw Error(formatted("this measure is {}, which is no finite number", value.str()));
  return value.as<double>() + 0.0;  // Not -0.
}

void Player::act(const Scenario::Check& step) {
  evidence_.parts.clear();
  evidence_.mismatch.reset();
  held_ = run(step.code, &evidence_).as<bool>();
}

std::vector<Evidence::Read> Player::readsOf(const Scenario::Check& step) try {
  Evidence evidence;
  world_.preview([&] { run(step.code, &evidence); });
  return evidence.reads;
} catch (const Error&) {  // A preview has other dice.
  return {};
}

void Player::act(const Scenario::Repeat& step) {
  if (!std::exchange(isComingRound_, false)) repeats_.push_back(0);
  const bool isOut = repeats_.back()++ == step.times;
  if (step.until ? run(*step.until).as<bool>() : isOut) {
    repeats_.pop_back();
    jump_ = step.end + 1;
  } else if (isOut) {
    throw Error(
        formatted(R"("until" does not hold after {} rounds: mend the condition, or raise "times")", step.times));
  }
}

void Player::act(const Scenario::RepeatEnd& step) {
  isComingRound_ = true;
  jump_ = step.begin;
}

Instance Player::bound(Instance component) const {
  for (const Field& field : component.type()->fields) {
    if (holdsEntities(field)) field.write(component.data(), bound(field.read(component.data())));
  }
  return component;
}

Value Player::bound(const Value& value) const {
  return mapHandles(value, [&](Handle name) { return Value(entity(name.slot)); });
}

Value Player::named(const Value& value) const {
  return mapHandles(value, [&](Handle entity) {
    if (const std::string name = nameOf(entity); !name.empty()) return Value(name);
    return world_.entity(entity).alive() ? Value(entity) : Value();
  });
}

Value Player::entities() const {
  Value::Map all;
  for (Scenario::NameIndex name = 0; name < scenario_->names.size(); ++name) {
    const Entity self = entity(name);
    Value::Map components;
    for (const TypePtr& type : self.components()) {
      Value::Map fields;
      for (const Field& field : type->fields)
        fields.emplace_back(field.name.view(), named(self.read(type->name, field.name)));
      components.emplace_back(type->name.view(), std::move(fields));
    }
    if (name != 0 || !components.empty())
      all.emplace_back(scenario_->names[name], self.alive() ? Value(std::move(components)) : Value());
  }
  return all;
}

void Player::introduce(TraceLog& log) const {
  log.nameBy([this](Handle entity) { return nameOf(entity); });
}

}  // namespace rondel::detail
