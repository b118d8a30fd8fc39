// Trench: submarines that aim by sonar, and sink by flooding.
#pragma once

#include <algorithm>
#include <rondel/components.hpp>
#include <vector>

namespace trench {

struct Ping {
  double strength = 0;
  double echo = 0;

  static void describe(rondel::Spec<Ping>& spec) {
    spec.name("Ping");
    spec.field("strength", &Ping::strength, {.min = 0});
    spec.field("echo", &Ping::echo, {.min = 0, .doc = "Result: what came back."});
  }
};

inline constexpr rondel::Keyword<Ping> pinged{"pinged"};

struct Sonar {
  enum class Mode { passive, active };

  Mode mode = Mode::passive;
  double strength = 10;
  std::vector<rondel::Handle> contacts{};

  void onAttack(rondel::Event<rondel::Strike>& strike) {
    if (mode == Mode::passive) return;
    Ping ping{.strength = strength};
    strike.entity(strike->target).dispatchEvent(pinged, ping);
    strike->amount += ping.echo;
    if (ping.echo > 0 && std::ranges::count(contacts, strike->target) == 0) contacts.push_back(strike->target);
  }

  static void describe(rondel::Spec<Sonar>& spec) {
    spec.name("Sonar", "When active, pings the target and adds the echo to the attack.");
    spec.field("mode", &Sonar::mode, {.choices = {{"passive", Mode::passive}, {"active", Mode::active}}});
    spec.field("strength", &Sonar::strength, {.min = 0});
    spec.field("contacts", &Sonar::contacts, {.doc = "Each target that has echoed."});
    spec.on<&Sonar::onAttack>(rondel::events::attack, {.priority = 500});
  }
};

struct Flooding {
  double rate = 4;

  void haltRepairs(rondel::Entity self) { self.attachComponent(rondel::StopRegeneration{}); }
  void resumeRepairs(rondel::Entity self) { self.removeComponent<rondel::StopRegeneration>(); }

  static void flood(rondel::World& world, double dt) {
    world.each<Flooding>([dt](rondel::Entity vessel, const Flooding& flooding) {
      vessel.dispatchEvent(rondel::events::damaged, {.amount = flooding.rate * dt, .piercing = true});
    });
  }

  static void describe(rondel::Spec<Flooding>& spec) {
    spec.name("Flooding", "Does piercing damage over time, and halts repairs.");
    spec.field("rate", &Flooding::rate, {.min = 0, .doc = "Damage a second."});
    spec.onAttach<&Flooding::haltRepairs>();
    spec.onDetach<&Flooding::resumeRepairs>();
    spec.pass<&Flooding::flood>({.priority = 50});
  }
};

inline rondel::Registry gameRegistry() {
  rondel::Registry registry;
  rondel::addStandardComponents(registry);
  registry.add<Sonar, Flooding>();
  registry.addEvent(pinged, "A sonar pulse reaches the entity.");
  return registry;
}

}  // namespace trench
