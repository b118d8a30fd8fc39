#pragma once

#include <functional>

#include "support/support.hpp"

namespace test {

/// A component that owns heap memory, handles `ping`, writes its name in a log, and does what it is told.
template <char Letter, int Priority, bool Always = false>
struct Probe {
  Strings* log = nullptr;
  std::function<void(rondel::Event<>&)> act{};
  std::string note = std::string(100, Letter);

  void onPing(rondel::Event<>& ping) {
    const auto action = act;
    if (action) action(ping);
    // After the action, which may have removed this very component.
    log->push_back(note.substr(0, 1));
  }

  static void describe(rondel::Spec<Probe>& spec) {
    spec.name(std::string(1, Letter));
    spec.field("note", &Probe::note);
    spec.template on<&Probe::onPing>("ping", {.priority = Priority, .always = Always});
  }
};

using A = Probe<'A', 30>;
using B = Probe<'B', 20>;
using C = Probe<'C', 10>;
using Z = Probe<'Z', 0, true>;

/// An entity with the chain A, B, C, Z, of which Z runs always.
struct Probed {
  static rondel::Registry registry() {
    rondel::Registry registry = standardRegistry();
    registry.add<A, B, C, Z>();
    return registry;
  }

  rondel::Entity spawn() { return world.spawn(A{&log}, B{&log}, C{&log}, Z{&log}); }
  /// Who ran since the last call: "ABCZ".
  std::string ran() {
    std::string all;
    for (const std::string& entry : std::exchange(log, {})) all += entry;
    return all;
  }
  auto logs(const char* entry) {
    return [this, entry](rondel::Event<>& /*event*/) { log.emplace_back(entry); };
  }

  Strings log;
  rondel::World world{registry()};
  rondel::Entity unit = spawn();
};

}  // namespace test
