#pragma once

// The arena's own components. They know nothing of SDL, so its fights can be replayed anywhere.

#include <algorithm>
#include <cmath>
#include <rondel/components.hpp>
#include <rondel/family.hpp>

namespace arena {

using namespace rondel;

inline double distance(const Transform& a, const Transform& b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/// What the player's keys say.
struct Orders {
  double x = 0;
  double y = 0;
  bool swing = false;
  /// The number of the ability to use, or 0.
  int ability = 0;

  bool operator==(const Orders&) const = default;

  static void describe(Spec<Orders>& spec) {
    spec.name("Orders");
    spec.field("x", &Orders::x);
    spec.field("y", &Orders::y);
    spec.field("swing", &Orders::swing);
    spec.field("ability", &Orders::ability);
  }
};

inline constexpr Keyword<Orders> ordered{"ordered"};
/// Asks for an attack on the enemies nearby. It is not answered while the last one cools down.
inline constexpr Keyword<> swing{"swing"};

struct Player {
  double speed = 6;
  bool swinging = false;

  void onOrdered(const Orders& orders, Motion& motion) {
    const double length = std::max(distance({orders.x, orders.y}, {}), 1.0);
    motion.vx = orders.x / length * speed;
    motion.vy = orders.y / length * speed;
    swinging = orders.swing;
  }
  void onUpdate(Event<Update>& update) const {
    if (swinging) update.self().dispatchEvent(swing);
  }

  static void describe(Spec<Player>& spec) {
    spec.name("Player", "Does as it is ordered.");
    spec.field("speed", &Player::speed, {.min = 0});
    spec.field("swinging", &Player::swinging);
    spec.on<&Player::onOrdered>(ordered);
    spec.on<&Player::onUpdate>(events::update);
  }
};

struct Weapon {
  Symbol sprite = "sword";
  double reach = 1.5;
  double wait = 0;

  void onUpdate(const Update& update) { wait = withoutDust(wait - update.dt); }

  void onSwing(Event<>& event, const Attack& attack, const Transform& here) {
    if (wait > 0) return;
    wait = attack.cooldown;
    const Entity self = event.self();
    event.world().each<Life, Transform>([&](Entity other, const Life&, const Transform& there) {
      if (other == self || Faction::allied(self, other) || distance(here, there) > reach + there.size / 2) return;
      self.dispatchEvent(events::attack, {.target = other});
    });
  }

  /// Adds to the holder's drawing. Just after a swing, it sweeps round.
  void onDraw(Event<Draw>& draw, const Attack& attack, const Transform& here) const {
    const double sweep = lesser((attack.cooldown - wait) * 4, 1);
    draw->add({draw.self(), sprite, "#e8ecf4", here.x, here.y, 0.1 + (wait > 0 ? sweep : 0), here.size});
  }

  static void describe(Spec<Weapon>& spec) {
    spec.name("Weapon", "On `swing`, attacks every enemy within reach.");
    spec.field("sprite", &Weapon::sprite);
    spec.field("reach", &Weapon::reach, {.min = 0});
    spec.field("wait", &Weapon::wait, {.min = 0});
    spec.on<&Weapon::onUpdate>(events::update, {.priority = 10});
    spec.on<&Weapon::onSwing>(swing);
    spec.on<&Weapon::onDraw>(events::draw, {.priority = -10});
  }
};

struct Chase {
  double speed = 2;
  double sight = 8;
  double keep = 1;
  double jitter = 0;

  void onUpdate(Event<Update>& update, const Transform& here, Motion& motion) const {
    Random& random = update.world().random();
    motion.vx = random.between(-jitter, jitter);
    motion.vy = random.between(-jitter, jitter);
    update.world().each<Player, Transform>([&](const Player&, const Transform& there) {
      const double gap = distance(here, there);
      if (gap <= keep) update.self().dispatchEvent(swing);
      if (gap <= keep || gap > sight) return;
      motion.vx += (there.x - here.x) / gap * speed;
      motion.vy += (there.y - here.y) / gap * speed;
    });
  }

  static void describe(Spec<Chase>& spec) {
    spec.name("Chase", "Goes for a player that it can see, and swings when it gets there.");
    spec.field("speed", &Chase::speed, {.min = 0});
    spec.field("sight", &Chase::sight, {.min = 0});
    spec.field("keep", &Chase::keep, {.min = 0, .doc = "How near it goes."});
    spec.field("jitter", &Chase::jitter, {.min = 0});
    spec.on<&Chase::onUpdate>(events::update);
  }
};

struct Summoner {
  Symbol prefab{};
  double every = 2;
  double wait = 0;
  int most = 12;
  std::vector<Handle> brood{};

  void onUpdate(Event<Update>& update, const Transform& here) {
    wait = withoutDust(wait - update->dt);
    std::erase_if(brood, [&](Handle child) { return !update.entity(child).alive(); });
    if (wait > 0 || std::ssize(brood) >= most) return;
    wait = every;
    const Entity child = update.world().spawn(update.world().prefab(prefab));
    if (auto* there = child.getComponent<Transform>()) *there = {here.x, here.y + 1, 0, there->size};
    brood.push_back(child);
  }

  static void describe(Spec<Summoner>& spec) {
    spec.name("Summoner", "Keeps spawning a prefab beside itself.");
    spec.field("prefab", &Summoner::prefab);
    spec.field("every", &Summoner::every, {.min = 0});
    spec.field("wait", &Summoner::wait, {.min = 0});
    spec.field("most", &Summoner::most, {.min = 0});
    spec.field("brood", &Summoner::brood);
    spec.on<&Summoner::onUpdate>(events::update);
  }
};

struct Solid {
  /// Moves each mover out of each solid, the shortest way. The arena is small enough to try every pair.
  static void push(World& world, double /*dt*/) {
    world.each<Solid, Hitbox, Transform>([&](Entity solid, Solid&, const Hitbox& size, const Transform& place) {
      const Box wall = size.at(place);
      world.each<Motion, Hitbox, Transform>([&](Entity mover, Motion&, const Hitbox& hitbox, Transform& at) {
        const Box box = hitbox.at(at);
        if (mover == solid || !box.overlaps(wall)) return;
        const double dx = at.x < place.x ? wall.left - box.right : wall.right - box.left;
        const double dy = at.y < place.y ? wall.top - box.bottom : wall.bottom - box.top;
        (std::abs(dx) < std::abs(dy) ? at.x : at.y) += std::abs(dx) < std::abs(dy) ? dx : dy;
      });
    });
  }

  static void describe(Spec<Solid>& spec) {
    spec.name("Solid", "Nothing that moves can enter it.");
    spec.pass<&Solid::push>({.priority = 250});  // After Motion, and before ContactDamage.
  }
};

/// On an item or an effect.
struct Badge {
  void onDraw(Event<Draw>& draw, const Appearance& look) const {
    const auto* at = draw.subject().getComponent<Transform>();
    if (at == nullptr) return;
    std::vector<Entity> siblings = draw.subject().children();
    std::erase_if(siblings, [](Entity sibling) { return !sibling.hasComponent<Badge>(); });
    const auto place = static_cast<double>(std::ranges::find(siblings, draw.self()) - siblings.begin());
    draw->add(
        {draw.subject(), look.sprite, look.color, at->x + at->size / 2 + 0.3, at->y - 0.4 + 0.45 * place, 0, 0.4});
  }

  static void describe(Spec<Badge>& spec) {
    spec.name("Badge", "Draws its Appearance small, beside its parent.");
    spec.on<&Badge::onDraw>(events::draw, {.priority = -20, .of = Scope::parent});
  }
};

inline Registry makeRegistry() {
  Registry registry;
  addStandardComponents(registry);
  registry.add<Player, Weapon, Chase, Summoner, Solid, Badge>();
  registry.fuse<&Weapon::onUpdate, &Chase::onUpdate>(events::update);
  return registry;
}

}  // namespace arena
