#include "balance/ring.hpp"

#include <algorithm>
#include <limits>
#include <rondel/components.hpp>

namespace rondel::detail {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
/// Three cooldowns of 0.1 s end at the same instant as one of 0.3 s.
constexpr double instant = 1e-9;

/// SplitMix64's mixing function (Steele, Lea and Flood, 2014).
std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31U);
}

/// When a unit attacks next. It multiplies while the cooldown stays the same, so that no rounding piles up.
class Rhythm {
 public:
  explicit Rhythm(double first) : since_(first) {}

  [[nodiscard]] double next() const { return since_ + cooldown_ * beats_; }
  /// A unit that has lost its Attack keeps its last cooldown.
  void advance(const Attack* attack) {
    if (attack != nullptr && attack->cooldown != cooldown_) {
      since_ = next();
      cooldown_ = countedAmount(attack->cooldown);
      beats_ = 0;
    }
    ++beats_;
  }

 private:
  double since_;
  double cooldown_ = 0;
  int beats_ = 0;
};

/// Returns whether both still live.
bool look(std::array<Entity, 2> units, Ending& ending) {
  for (std::size_t side = 0; side < 2; ++side) {
    Fighter& fighter = ending.fighters.at(side);
    const Life* life = units.at(side).getComponent<Life>();
    fighter.health = life != nullptr ? countedAmount(life->health) : 0;
    fighter.destroyed = !units.at(side).alive();
    fighter.dead = fighter.destroyed || (life != nullptr && fighter.health == 0);
  }
  return !ending.fighters[0].dead && !ending.fighters[1].dead;
}

struct Volley {
  Handle first{};
  Handle second{};
  bool cutShort = false;

  static void describe(Spec<Volley>& spec) { spec.name("rondel:Volley"); }
};

constexpr Keyword<Volley> bothAttack{"rondel:bothAttack"};

/// Sends two attacks within one dispatch, so that `died`, which is queued, comes after both.
struct Referee {
  static void onVolley(Event<Volley>& volley) {
    volley.entity(volley->first).dispatchEvent(events::attack, {.target = volley->second});
    volley->cutShort = !volley.entity(volley->second).alive();
    volley.entity(volley->second).dispatchEvent(events::attack, {.target = volley->first});
  }

  static void describe(Spec<Referee>& spec) {
    spec.name("rondel:Referee");
    spec.on<&Referee::onVolley>(bothAttack);
  }
};

Registry withReferee(Registry registry) {
  registry.add<Referee>();
  return registry;
}

bool hasOwnHooks(const TypePtr& type) {
  return type->definition.isNull() && (type->onAttach != nullptr || type->onDetach != nullptr);
}

}  // namespace

std::uint64_t seedOfRun(std::uint64_t seed, std::uint64_t run) {
  return mixed(mixed(seed) + run * 0x9e3779b97f4a7c15) >> 11U;  // 53 bits, which any JSON tool keeps.
}

Ring::Ring(const Registry& registry)
    : registry_(withReferee(registry)),
      world_(registry_),
      empty_(world_.save()),
      hasHooks_(std::ranges::any_of(registry.components(), hasOwnHooks)) {}

bool Ring::isWorldListenedTo() const {
  for (const EventInfo& event : registry_.events()) {
    for (const EventList::Entry entry : world_.worldEntity().getEventList(event.keyword)) {
      if (entry.component == "listener") return true;
    }
  }
  return false;
}

void Ring::clear(std::uint64_t seed) {
  // A restore is much quicker than a new world, but it runs no detach hook, and leaves the world entity its listeners.
  if (hasHooks_ || isWorldListenedTo()) {
    world_ = World(registry_);
  } else {
    world_.restore(empty_);
  }
  world_.random() = Random(seed);
}

Ending Ring::fight(const Bout& bout, std::vector<Beat>* beats) {
  Ending ending = play(bout, beats, nullptr);
  if (ending.cutShort && !ending.fighters[0].dead) {
    // Its attack was due, and so must land: see what that does, from the moment before.
    const Riposte riposte{ending.fighters[1].attacks, world_.random()};
    const Fighter first = play(bout, nullptr, &riposte).fighters[0];
    ending.fighters[0].health = first.health;
    ending.fighters[0].dead = first.dead;
  }
  return ending;
}

Ending Ring::play(const Bout& bout, std::vector<Beat>* beats, const Riposte* riposte) {
  clear(bout.seed);
  if (bout.mutual) world_.worldEntity().attachComponent(Referee{});
  const std::array units{world_.spawn(*bout.first), world_.spawn(*bout.second)};
  std::array rhythms{Rhythm(0), Rhythm(bout.mutual ? 0 : never)};
  Ending ending;
  const auto nextOf = [&](std::size_t side) {
    return ending.fighters.at(side).attacks < mostAttacks ? rhythms.at(side).next() : never;
  };
  while (look(units, ending)) {
    const double now = std::min(nextOf(0), nextOf(1));
    if (!(now < never)) break;
    Beat unrecorded;
    Beat& beat = beats != nullptr ? beats->emplace_back() : unrecorded;
    if (now > ending.seconds) {
      beat.dt = now - std::exchange(ending.seconds, now);
      world_.update(*beat.dt);
    }
    if (look(units, ending)) beat.due = {nextOf(0) <= now + instant, nextOf(1) <= now + instant};
    if (riposte != nullptr && beat.due[1] && ending.fighters[1].attacks + 1 == riposte->attack) {
      world_.random() = riposte->random;
      volley(units, {false, true}, ending);
      look(units, ending);
      break;
    }
    volley(units, beat.due, ending);
    for (std::size_t side = 0; side < 2; ++side) {
      if (beat.due.at(side)) rhythms.at(side).advance(units.at(side).getComponent<Attack>());
    }
  }
  ending.rolledDice = world_.random().state() != Random(bout.seed).state();
  return ending;
}

void Ring::volley(std::array<Entity, 2> units, std::array<bool, 2> due, Ending& ending) {
  for (std::size_t side = 0; side < 2; ++side) ending.fighters.at(side).attacks += due.at(side) ? 1 : 0;
  if (due[0] && due[1]) {
    Volley both{units[0], units[1]};
    world_.worldEntity().dispatchEvent(bothAttack, both);
    ending.cutShort = both.cutShort;
  } else if (due[0] || due[1]) {
    units.at(due[0] ? 0 : 1).dispatchEvent(events::attack, {.target = units.at(due[0] ? 1 : 0)});
  }
}

}  // namespace rondel::detail
