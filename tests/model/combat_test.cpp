// Random fights of the standard components and C++ modifiers, written to in every way, against a plain model.

#include <cmath>
#include <iostream>
#include <rondel/core/detail/inspection.hpp>
#include <rondel/effects.hpp>
#include <rondel/stats.hpp>

#include "support/property.hpp"

using namespace rondel;
using test::Op;

namespace {

constexpr std::size_t fighterCount = 5;

/// Adds the health that its holder lacks to its damage.
struct Fury {
  [[nodiscard]] static Modifier damage(Entity self, Entity /*subject*/) {
    const auto* life = self.getComponent<const Life>();
    return {.add = life->max - life->health};
  }
  static void describe(Spec<Fury>& spec) {
    spec.name("Fury");
    spec.modifier<&Fury::damage>(&Attack::damage);
  }
};

/// Armour by its holder's height, another's damage and the time. Each hit moves the holder just before Armor runs.
struct Footwork {
  Handle rival{};

  [[nodiscard]] Modifier reduction(Entity self, Entity /*subject*/) const {
    const double threat = std::floor(self.world().entity(rival).read(&Attack::damage) / 16);
    return {.add = self.read(&Transform::y) + threat + std::fmod(self.world().time(), 2)};
  }
  static void onDamaged(Damage& /*hit*/, Transform& place) { place.y = std::fmod(place.y + 3, 8); }
  static void describe(Spec<Footwork>& spec) {
    spec.name("Footwork");
    spec.field("rival", &Footwork::rival);
    spec.modifier<&Footwork::reduction>(&Armor::reduction);
    spec.on<&Footwork::onDamaged>(events::damaged, {.priority = 150});
  }
};

/// Its stats have no memory. All numbers are whole, and so exact.
struct PlainFight {
  struct Fighter {
    double health = 100;
    double shield = 30;
    double baseArmor = 2;
    double y = 0;
    double belt = 0;
    bool hasFury = false;
    std::optional<std::size_t> rival{};

    [[nodiscard]] double max() const { return std::max(0.0, 100 + belt); }
    [[nodiscard]] double damage() const { return 20 + (hasFury ? max() - health : 0); }
  };

  [[nodiscard]] double armorOf(const Fighter& one) const {
    return one.baseArmor +
           (one.rival ? one.y + std::floor(fighters.at(*one.rival).damage() / 16) + std::fmod(time, 2) : 0);
  }

  std::array<Fighter, fighterCount> fighters{};
  double time = 0;
};

class Fight {
 public:
  explicit Fight(const Registry& registry) : world_(registry) {
    for (Entity& unit : units_)
      unit = world_.spawn(Life{}, Shield{.max = 30}, Armor{2}, Attack{.damage = 20}, Transform{});
    world_.worldEntity().attachEvent(events::died, [this](Event<Death>&) { ++deaths_; }, {.of = Scope::any});
    world_.save(saved_);
  }

  void perform(const Op& op) {
    who_ = op[1] % fighterCount;
    const int verb = op[0] % 20;
    if (verb < 4) hit(op[2] % fighterCount);
    if (verb >= 4 && verb < 9) change(verb - 4, op);
    if (verb >= 9 && verb < 14) writeFresh(verb - 9, op);
    if (verb >= 14 && verb < 17) writeKept(verb - 14, op);
    if (verb >= 17) travel(verb - 17, op);
    // Whichever call comes first must see the write, so each is first now and then.
    for (std::size_t turn = 0; turn < fighterCount; ++turn) compare((turn + op[3]) % fighterCount);
    RC_ASSERT(deaths_ == falls_);
    if (op[3] % 8 == 0) detail::validate(world_);
  }

 private:
  PlainFight::Fighter& own() { return plain_.fighters.at(who_); }
  Entity unit() { return units_.at(who_); }
  /// Half the time it is 0.
  double someHealth(const Op& op) { return op[2] % 2 == 0 ? 0 : std::min<double>(op[2], own().max()); }
  void setHealth(double health) { falls_ += std::exchange(own().health, health) > 0 && health == 0 ? 1 : 0; }

  void hit(std::size_t attacker) {
    double amount = plain_.fighters.at(attacker).damage();
    unit().dispatchEvent(events::damaged, {.amount = units_.at(attacker).read(&Attack::damage)});
    const double absorbed = std::min(amount, own().shield);
    own().shield -= absorbed;
    if ((amount -= absorbed) == 0) return;
    if (own().rival) own().y = std::fmod(own().y + 3, 8);
    setHealth(std::max(0.0, own().health - std::max(0.0, amount - plain_.armorOf(own()))));
  }

  void change(int verb, const Op& op) {
    const bool adds = op[3] % 3 != 0;
    if (verb == 0) (own().hasFury = adds) ? void(unit().attachComponent(Fury{})) : void(unit().removeComponent<Fury>());
    if (verb == 1) {
      own().rival = adds ? std::optional(op[2] % fighterCount) : std::nullopt;
      adds ? void(unit().attachComponent(Footwork{units_.at(op[2] % fighterCount)}))
           : void(unit().removeComponent<Footwork>());
    }
    if (verb == 2) {
      own().belt = adds ? op[2] - 110 : 0;
      adds ? void(unit().attachComponent(Bonus{.add = {{"Life.max", own().belt}}, .of = Scope::self}))
           : void(unit().removeComponent<Bonus>());
      setHealth(std::min(own().health, own().max()));
    }
    if (verb == 3) unit().write("Shield", "value", own().shield = op[2] % 31);
    if (verb == 4) {
      unit().dispatchEvent(events::healed, {.amount = 1.0 * op[2]});
      if (own().health > 0) own().health = std::min(own().health + op[2], own().max());
    }
  }

  void writeFresh(int verb, const Op& op) {
    if (verb < 3) setHealth(someHealth(op));
    if (verb == 0) unit().getComponent<Life>()->health = own().health;
    if (verb == 1) unit().ref<Life>()->health = own().health;
    if (verb == 2)
      world_.each<Life>([&](Entity one, Life& life) { life.health = one == unit() ? own().health : life.health; });
    if (verb == 3) unit().getComponent<Transform>()->y = own().y = op[2] % 8;
    if (verb != 4) return;
    const double step = op[2] % 5 - std::min(own().baseArmor, 2.0);
    own().baseArmor += step;
    unit().getComponent<Armor>()->reduction += step;
  }

  /// A pointer is taken once, and outlasts updates and restores.
  void writeKept(int verb, const Op& op) {
    auto& [life, place] = kept_.at(who_);
    if (life == nullptr) return void(kept_.at(who_) = {unit().getComponent<Life>(), unit().getComponent<Transform>()});
    if (verb == 0) place->y = own().y = op[2] % 8;
    if (verb == 1) setHealth(life->health = someHealth(op));
    if (op[3] % 2 == 0) world_.restore(world_.save());
    world_.update(1);
    ++plain_.time;
  }

  void travel(int verb, const Op& op) {
    if (verb == 0 && op[2] % 2 == 0) {
      world_.save(saved_);
      savedPlain_ = plain_;
    } else if (verb == 0) {
      world_.restore(saved_);
      plain_ = savedPlain_;
    } else if (verb == 1) {
      op[2] % 4 == 0 ? world_.restore(world_.image()) : world_.restore(world_.save());
    } else {
      const Ref<Life> life = unit().ref<Life>();
      world_.preview([&] {
        life->health = someHealth(op);
        unit().dispatchEvent(events::damaged, {.amount = 1.0 * op[3]});
      });
    }
  }

  void compare(std::size_t index) const {
    const PlainFight::Fighter& one = plain_.fighters.at(index);
    const Entity real = units_.at(index);
    const std::vector got{real.read(&Armor::reduction), real.read(&Attack::damage),
                          real.read(&Life::health),     real.read(&Life::max),
                          real.read(&Shield::value),    real.base("Armor", "reduction").as<double>()};
    RC_ASSERT(got ==
              (std::vector{plain_.armorOf(one), one.damage(), one.health, one.max(), one.shield, one.baseArmor}));
  }

  World world_;
  std::array<Entity, fighterCount> units_;
  std::array<std::pair<Life*, Transform*>, fighterCount> kept_{};
  Snapshot saved_;
  PlainFight plain_;
  PlainFight savedPlain_;
  std::size_t who_ = 0;
  int deaths_ = 0;
  int falls_ = 0;
};

}  // namespace

TEST_CASE("a fight does what a plain model does, however it is written to and restored") {
  Registry registry = test::standardRegistry();
  registry.add<Fury, Footwork>();
  std::size_t operations = 0;
  test::forAllPrograms("fight equals model", [&](const std::vector<Op>& program) {
    Fight fight(registry);
    for (const Op& op : program) fight.perform(op);
    operations += program.size();
  });
  std::cout << operations << " operations\n";
}
