#pragma once

// The documented rules for entities, families and effects, written as plainly as can be. It includes nothing of Rondel.

#include <set>

#include "model/plain_events.hpp"
#include "model/plain_stats.hpp"

namespace model {

class PlainWorld final : public PlainEvents {
 public:
  [[nodiscard]] int spawnedSoFar() const override { return units.count(); }

  void spawn(unsigned components, const Pool& pool, int parent, std::optional<unsigned> child) override {
    std::vector<int> litter{place(components, parent)};
    if (child) litter.push_back(place(*child, litter.front()));
    for (const int entity : litter) units.of(entity).stats = {pool, pool};
    outermost([&] { announce(litter); });
  }

  void destroy(int entity) override {
    if (units.lives(entity) && !units.of(entity).dying) outermost([&] { dismantle(entity, true); });
  }

  void setParent(int entity, int parent, std::optional<std::size_t> index) override {
    if (!units.lives(entity)) return;
    refuseCycle(entity, parent);
    const auto move = [&] {
      if (!units.lives(entity)) return;
      refuseCycle(entity, parent);
      const bool changes = asParent(parent) != units.of(entity).parent;
      moveChild(entity, asParent(parent), index);
      restat();
      if (changes) run({entity, "parentChanged"});
    };
    outermost([&] {
      const Unit& unit = units.of(entity);
      if (!unit.effect || unit.dying || asParent(parent) == nobody || parent == unit.parent) return move();
      const auto effect = *unit.effect;
      if (is(effect.spell->stacking, "separate")) return addWithinLimit(parent, *effect.spell, move);
      const std::vector<int> there = alike(parent, *effect.spell, effect.source);
      if (there.empty()) return move();
      join(there.front(), *effect.spell, effect.source, effect.stacks, std::max(timeLeft(entity), 0.0));
      destroy(entity);
    });
  }

  void destroyAfter(int entity, double seconds) override {
    if (!units.lives(entity)) return;
    units.of(entity).end = now_ + seconds;
    if (entity == expiring_) expiring_ = nobody;
    restat();
  }

  void attach(int entity, std::size_t kind, int count, std::optional<double> seconds) override {
    if (!units.lives(entity)) return;
    const auto [component, isNew] = units.of(entity).components.try_emplace(kind, Unit::Component{++serial_});
    if (seconds && !isNew && !component->second.expiry) component->second.covered = component->second.count;
    if (!seconds) component->second.covered.reset();
    component->second.count = count;
    component->second.expiry = seconds ? std::optional(now_ + *seconds) : std::nullopt;
    changed(entity, isNew ? "componentAttached" : nullptr);
  }

  void move(int entity, std::size_t kind, int priority) override {
    if (!units.of(entity).components.contains(kind)) return;
    Unit::Component& component = units.of(entity).components.at(kind);
    component.priority = priority;
    // One that hears others leaves the chains that are running.
    if (Link{kinds.at(kind)}.hearsOthers()) component.serial = ++serial_;
  }

  bool remove(int entity, std::size_t kind) override {
    if (units.of(entity).components.erase(kind) == 0) return false;
    changed(entity, "componentRemoved");
    return true;
  }

  void setPool(int entity, std::optional<Pool> pool) override {
    if (!units.lives(entity)) return;
    const bool had = units.of(entity).stats.has_value();
    units.of(entity).stats = pool ? std::optional(Unit::Stats{*pool, *pool}) : std::nullopt;
    changed(entity, had == pool.has_value() ? nullptr : had ? "componentRemoved" : "componentAttached");
  }

  void assign(int entity, Stat stat, double number) override {
    auto& stats = units.of(entity).stats;
    if (!stats) return;
    stats->base.at(stat) = stat == value ? stats->now[value] = std::min(number, stats->now[max]) : number;
    stats->assigned = stat;
    restat();
  }

  void nudgeSpeed(int entity, double by) override {
    const auto& stats = units.of(entity).stats;
    if (!stats) return;
    const double shown = stats->now[speed];
    assign(entity, speed, shown == stats->base[speed] ? shown + by : stats->base[speed] + (shown + by - shown));
  }

  int apply(int target, std::size_t spell, int source) override {
    int effect = nobody;
    if (!units.lives(target)) return effect;
    outermost([&] {
      if (!run({target, "applying", source}).empty() || !units.lives(target)) return;
      effect = joinOrSpawn(target, spells.at(spell), source);
      if (effect != nobody) run({effect, "applied"});
    });
    return effect;
  }

  void update() override {
    if (busy) throw std::runtime_error("refused");
    now_ = ++time_;
    FirstError error;
    error.attempt([&] { restat(); });
    // For each, whether an expiry has set it for its own moment.
    std::map<Due, bool> agenda;
    std::set<Due> waiting;
    for (const Due& due : allDue()) agenda.emplace(due, false);
    while (!agenda.empty()) {
      const auto [due, isFollowUp] = *agenda.begin();
      agenda.erase(agenda.begin());
      if (!allDue().contains(due)) continue;
      now_ = std::max(std::get<0>(due), time_ - 1);
      error.attempt([&, own = due] { end(own); });
      for (const Due& next : allDue()) {
        if (agenda.contains(next) || waiting.contains(next)) continue;
        if (std::get<0>(next) <= now_ && (isFollowUp || std::get<2>(next) == std::get<2>(due))) {
          waiting.insert(next);
        } else {
          agenda.emplace(next, std::get<0>(next) <= now_);
        }
      }
    }
    now_ = time_;
    error.rethrow();
  }

  void save() override {
    if (busy) throw std::runtime_error("refused");
    savedTime_ = time_;
    saved_ = units;
  }

  void restore() override {
    if (busy || !saved_) throw std::runtime_error("refused");
    units = *saved_;
    now_ = time_ = savedTime_;
    std::erase_if(listeners, [&](const auto& entry) {
      const int entity = entry.second.entity;
      return entity != everyone && (entity >= units.count() || !units.lives(entity));
    });
  }

  [[nodiscard]] std::string show(int entity) const override {
    const Unit& unit = units.of(entity);
    if (!unit.alive) return "dead";
    std::string text = "under " + std::to_string(unit.parent);
    for (const int child : unit.children) text += " over " + std::to_string(child);
    for (const auto& [kind, component] : unit.components)
      text += ' ' + (kinds.at(kind).name + std::to_string(component.count));
    for (std::size_t stat = 0; unit.stats && stat < statNames.size(); ++stat)
      text += ' ' + digits(unit.stats->now.at(stat)) + '/' + digits(unit.stats->base.at(stat));
    if (unit.end) text += " for " + digits(*unit.end - now_);
    if (unit.effect)
      text += fmt::format(" x{} by {} {}", unit.effect->stacks, unit.effect->source, unit.effect->turnsLeft);
    for (const Link& link : chain({entity, "ping"})) text += fmt::format(" >{}{}", link.kind.name, link.kind.priority);
    return text;
  }

 private:
  /// A time, a kind and an entity. A lifetime has no kind, and so comes after the durations of its time. No two of
  /// those are equal.
  using Due = std::tuple<double, std::size_t, int>;

  [[nodiscard]] std::set<Due> allDue() const {
    std::set<Due> due;
    for (int entity = 0; entity < units.count(); ++entity) {
      const Unit& unit = units.of(entity);
      for (const auto& [kind, component] : unit.components) {
        if (component.expiry && *component.expiry <= time_) due.emplace(*component.expiry, kind, entity);
      }
      if (unit.end && *unit.end <= time_) due.emplace(*unit.end, kinds.size(), entity);
    }
    return due;
  }

  void end(const Due& due) {
    const int entity = std::get<2>(due);
    if (const std::size_t kind = std::get<1>(due); kind != kinds.size()) {
      const std::optional<int> covered = units.of(entity).components.at(kind).covered;
      return covered ? attach(entity, kind, *covered, {}) : static_cast<void>(remove(entity, kind));
    }
    expiring_ = entity;
    FirstError error;
    error.attempt([&] { expire(entity); });
    if (std::exchange(expiring_, nobody) != nobody) units.of(entity).end.reset();
    error.attempt([&] { restat(); });
    error.rethrow();
  }

  static bool is(std::string_view word, std::string_view other) { return word == other; }

  void restat() override {
    std::vector<std::optional<Unit::Stats>> before;
    for (const Unit& unit : units) before.push_back(unit.stats);
    PlainStats::workOut(units, time_);
    std::vector<Event> changes;
    for (int entity = 0; entity < units.count(); ++entity) {
      auto& stats = units.of(entity).stats;
      const auto& old = before.at(static_cast<std::size_t>(entity));
      for (std::size_t stat = 0; stats && old && !stats->fresh && stat < statNames.size(); ++stat) {
        if (stats->now.at(stat) == old->now.at(stat) || stats->assigned == stat) continue;
        changes.push_back(
            {entity, "statChanged", nobody,
             fmt::format("Pool.{} {} {}", statNames.at(stat), digits(old->now.at(stat)), digits(stats->now.at(stat)))});
      }
      if (stats) stats = {stats->base, stats->now, false};
    }
    outermost([&] {
      for (const Event& change : changes) enqueue(change);
    });
  }

  void changed(int entity, const char* keyword) {
    outermost([&] {
      restat();
      if (keyword != nullptr) run({entity, keyword});
    });
  }

  [[nodiscard]] int asParent(int entity) const {
    return units.lives(entity) && units.of(entity).takesChildren ? entity : nobody;
  }

  void refuseCycle(int entity, int parent) const {
    for (int above = asParent(parent); above != nobody; above = units.of(above).parent) {
      if (above == entity) throw std::runtime_error("cycle");
    }
  }

  void moveChild(int child, int parent, std::optional<std::size_t> index = {}) {
    Unit& unit = units.of(child);
    if (unit.parent != nobody) std::erase(units.of(unit.parent).children, child);
    if (std::exchange(unit.parent, parent) != parent) unit.bond = ++serial_;
    if (parent == nobody) return;
    std::vector<int>& siblings = units.of(parent).children;
    siblings.insert(
        siblings.begin() + static_cast<std::ptrdiff_t>(std::min(index.value_or(siblings.size()), siblings.size())),
        child);
  }

  int place(unsigned components, int parent) {
    Unit& unit = units.emplace_back();
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      if ((components >> kind & 1U) != 0) unit.components[kind] = {++serial_};
    }
    moveChild(units.count() - 1, asParent(parent));
    return units.count() - 1;
  }

  /// `start` stands for the attach hooks.
  void announce(const std::vector<int>& litter, const std::function<void()>& start = [] {}) {
    try {
      restat();
      start();
      for (const int entity : litter) run({entity, "spawned"});
    } catch (...) {
      for (const int entity : litter) {
        if (units.lives(entity)) dismantle(entity, false);
      }
      throw;
    }
  }

  /// Stats see it and `replace` as one change.
  void dismantle(int entity, bool announces, const std::function<void()>& replace = [] {}) {
    FirstError error;
    Unit& unit = units.of(entity);
    unit.dying = true;
    if (announces) error.attempt([&] { run({entity, "destroyed"}); });
    unit.takesChildren = false;
    while (!unit.children.empty()) {
      const int child = unit.children.front();
      units.of(child).dying ? moveChild(child, nobody) : error.attempt([&] { dismantle(child, announces); });
    }
    moveChild(entity, nobody);
    unit = {.alive = false, .bond = ++serial_};
    std::erase_if(listeners, [&](const auto& entry) { return entry.second.entity == entity; });
    if (!error.happened()) error.attempt(replace);
    error.attempt([&] { restat(); });
    error.rethrow();
  }

  void expire(int entity) {
    outermost([&] {
      FirstError error;
      bool stays = false;
      error.attempt([&] { stays = !run({entity, "expiring"}).empty(); });
      if (error.happened()) stays = units.of(entity).end > now_;
      if (!stays) error.attempt([&] { destroy(entity); });
      error.rethrow();
    });
  }

  [[nodiscard]] double timeLeft(int entity) const {
    const Unit& unit = units.of(entity);
    if (unit.effect && is(unit.effect->spell->clock, "turns")) return unit.effect->turnsLeft;
    return unit.end ? *unit.end - now_ : HUGE_VAL;
  }

  [[nodiscard]] std::vector<int> alike(int target, const Spell& spell, int source) const {
    std::vector<int> found = units.of(target).children;
    std::erase_if(found, [&](int child) {
      const auto& effect = units.of(child).effect;
      return !effect || units.of(child).dying || effect->spell != &spell ||
             (is(spell.stacking, "bySource") && effect->source != source);
    });
    return found;
  }

  int joinOrSpawn(int target, const Spell& spell, int source) {
    if (const std::vector<int> there = alike(target, spell, source); !is(spell.stacking, "separate"))
      return there.empty() ? spawnEffect(target, spell, source) : join(there.front(), spell, source, 1, spell.duration);
    int effect = nobody;
    addWithinLimit(target, spell, [&] { effect = spawnEffect(target, spell, source); });
    return effect;
  }

  void addWithinLimit(int target, const Spell& spell, const std::function<void()>& add) {
    const auto there = [&] { return alike(target, spell, nobody); };
    const auto weakest = [&] {
      return std::ranges::min(there(), {}, [&](int one) { return std::pair(timeLeft(one), one); });
    };
    for (auto excess = std::ssize(there()) - spell.limit; excess > 0 && !there().empty(); --excess) destroy(weakest());
    const auto addIfRoom = [&] {
      if (std::ssize(there()) < spell.limit) add();
    };
    std::ssize(there()) < spell.limit ? add() : dismantle(weakest(), true, addIfRoom);
  }

  int spawnEffect(int target, const Spell& spell, int source) {
    if (asParent(target) == nobody) return nobody;
    const int effect = place(1U << 6U, target);
    units.of(effect).effect = {&spell, source, 1, is(spell.clock, "turns") ? spell.duration : 0.0};
    announce({effect}, [&] {
      if (is(spell.clock, "seconds")) destroyAfter(effect, spell.duration);
    });
    return effect;
  }

  int join(int entity, const Spell& spell, int source, int stacks, double time) {
    const double left = std::max(timeLeft(entity), 0.0);
    if (is(spell.renew, "longest")) time = std::max(left, time);
    if (is(spell.renew, "extend")) time += left;
    if (is(spell.renew, "keep")) time = left;
    if (auto& effect = units.of(entity).effect) {
      effect = {&spell, source,
                spell.limit > 0 ? std::min(effect->stacks + stacks, spell.limit) : effect->stacks + stacks,
                is(spell.clock, "turns") ? time : 0};
    }
    restat();
    if (is(spell.clock, "seconds") && time != left && std::isfinite(time)) destroyAfter(entity, time);
    return entity;
  }

  bool handleAsEffect(int entity, const std::string& keyword) override {
    auto& effect = units.of(entity).effect;
    if (!effect) return false;
    const Spell& spell = *effect->spell;
    if (keyword == "turnEnded") {
      if (is(spell.clock, "turns") && (effect->turnsLeft = std::max(effect->turnsLeft - 1, 0.0)) == 0) expire(entity);
      return false;
    }
    const bool hasTurns = effect->turnsLeft > 0;
    if (const auto end = units.of(entity).end; end ? *end > now_ && (hasTurns || !is(spell.clock, "turns")) : hasTurns)
      return true;
    if (is(spell.clock, "none")) return false;
    if (is(spell.expiry, "all") || effect->stacks <= 1) return false;
    --effect->stacks;
    const double left = std::max(spell.duration + (is(spell.clock, "seconds") ? timeLeft(entity) : 0), 0.0);
    if (is(spell.clock, "turns")) effect->turnsLeft = left;
    is(spell.clock, "turns") ? restat() : destroyAfter(entity, left);
    return true;
  }

  std::optional<Units> saved_;
  /// The end of the last update, and the time of the expiry that is running, if any.
  double time_ = 0;
  double now_ = 0;
  int expiring_ = nobody;
  double savedTime_ = 0;
  int serial_ = 0;
};

}  // namespace model
