#pragma once

#include <cstdint>
#include <map>
#include <rondel/components.hpp>
#include <string>

namespace harbour {

/// An order to fire one kind of shot. `fired` says whether there was any left.
struct Salvo {
  rondel::Handle target{};
  std::string shot = "round";
  bool fired = false;

  static void describe(rondel::Spec<Salvo>& spec) {
    spec.name("Salvo");
    spec.field("target", &Salvo::target);
    spec.field("shot", &Salvo::shot);
    spec.field("fired", &Salvo::fired);
  }
};

inline constexpr rondel::Keyword<Salvo> fire{"fire"};

struct Magazine {
  std::map<std::string, int> stock{};

  void onFire(rondel::Event<Salvo>& salvo) {
    const auto left = stock.find(salvo->shot);
    if (left == stock.end() || left->second == 0) return salvo.stopEvent();
    --left->second;
    salvo->fired = true;
    salvo.self().dispatchEvent(rondel::events::attack, {.target = salvo->target, .element = salvo->shot});
  }

  static void describe(rondel::Spec<Magazine>& spec) {
    spec.name("Magazine", "Turns an order to fire into an attack, while the shot lasts.");
    spec.field("stock", &Magazine::stock, {.min = 0, .vocabulary = "element", .doc = "By kind of shot."});
    spec.on<&Magazine::onFire>(fire);
  }
};

enum class Pumps : std::uint8_t { idle, manned };

struct Bilge {
  double leaks = 0;
  Pumps pumps = Pumps::idle;

  void onDamaged(const rondel::Damage& hit) {
    if (hit.element == "round" && hit.dealt > 0) ++leaks;
  }
  /// A ship with a new bilge has been careened, and starts whole.
  static void launch(rondel::Entity self) {
    if (auto* life = self.getComponent<rondel::Life>()) life->health = life->max;
  }
  static void flood(rondel::World& world, double dt) {
    world.each<Bilge>([dt](rondel::Entity ship, const Bilge& bilge) {
      const double water = bilge.leaks * dt * (bilge.pumps == Pumps::manned ? 0.5 : 2);
      if (water > 0)
        ship.dispatchEvent(rondel::events::damaged, {.amount = water, .element = "water", .piercing = true});
    });
  }

  static void describe(rondel::Spec<Bilge>& spec) {
    spec.name("Bilge", "Round shot makes leaks, and leaks do damage over time.");
    spec.field("leaks", &Bilge::leaks, {.min = 0});
    spec.field("pumps", &Bilge::pumps, {.choices = {{"idle", Pumps::idle}, {"manned", Pumps::manned}}});
    spec.on<&Bilge::onDamaged>(rondel::events::damaged, {.priority = -10});
    spec.onAttach<&Bilge::launch>();
    spec.pass<&Bilge::flood>();
  }
};

inline rondel::Registry registry() {
  rondel::Registry all;
  rondel::addStandardComponents(all);
  all.add<Magazine, Bilge>();
  return all;
}

}  // namespace harbour
