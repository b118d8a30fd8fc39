// Batching and fusing must change nothing but the speed. Each test runs one random program in two worlds.

#include <functional>

#include "support/property.hpp"

using namespace rondel;
using namespace test;

namespace {

/// A handler whose effect depends on its place in the order, and which stops now and then.
template <int Number, int Priority>
struct Mixer {
  double total = 0.1;

  template <class P>
  void mix(Event<P>& event, double& amount) {
    total = total * 0.7 + amount;
    amount = amount * 1.1 + Number;
    const Entity self = event.self();
    const std::uint32_t draw = event.world().random().below(40);
    if (draw == 0) event.stopEvent();
    if (draw == 1) self.removeComponent<Mixer<(Number + 1) % 7, Priority>>();
    if (draw == 2) self.attachComponent(Mixer<(Number + 2) % 7, Priority>{});
  }
  void onUpdate(Event<Update>& update) { mix(update, update->dt); }

  static void describe(Spec<Mixer>& spec) {
    spec.name("Mixer" + std::to_string(Number));
    spec.field("total", &Mixer::total);
    spec.template on<&Mixer::onUpdate>(events::update, {.priority = Priority - 10 * Number, .always = Number == 5});
  }
};

enum class Fusing : std::uint8_t { none, all, some, overlapping };

template <int... Number>
void fuse(Registry& registry) {
  registry.fuse<&Mixer<Number, 60>::onUpdate...>(events::update);
}

template <int... Number>
struct Swarm {
  static Registry registry(Fusing fusing) {
    Registry registry = standardRegistry();
    registry.add<Mixer<Number, 60>...>();
    if (fusing == Fusing::all) fuse<Number...>(registry);
    if (fusing == Fusing::some || fusing == Fusing::overlapping) fuse<1, 3, 5>(registry);
    if (fusing == Fusing::overlapping) fuse<0, 3, 4, 6>(registry);
    return registry;
  }
  static Entity spawn(World& world) { return world.spawn(Mixer<Number, 60>{}...); }
};
using Bees = Swarm<0, 1, 2, 3, 4, 5, 6>;

/// Carries out a program, and returns the world's hash after each update.
class Driver {
 public:
  Driver(World& world, Symbol keyword, std::vector<TypePtr> types)
      : world_(&world), keyword_(keyword), types_(std::move(types)) {}

  std::vector<std::uint64_t> run(const std::vector<Op>& program, const std::function<Entity()>& spawn,
                                 const std::function<void(double)>& update) {
    std::vector<std::uint64_t> hashes;
    for (int made = 0; made < 140; ++made) units_.push_back(spawn());
    for (const Op& op : program) {
      if (op[0] % 8 == 0) units_.push_back(spawn());
      if (op[0] % 8 != 1) {
        change(op);
        continue;
      }
      update(op[1] / 100.0);
      hashes.push_back(world_->hash());
    }
    return hashes;
  }

 private:
  void change(const Op& op) {
    const Entity unit = units_[op[1] % units_.size()];
    const TypePtr& type = types_[op[2] % types_.size()];
    const int priority = (op[3] % 32 - 12) * 5;
    if (op[0] % 8 == 2) unit.attachComponent(Instance(type));
    if (op[0] % 8 == 3) unit.removeComponent(type->name);
    if (op[0] % 8 == 4 && op[2] % 4 == 0) unit.destroy();
    if (op[0] % 8 == 5)
      listeners_.emplace_back(unit,
                              unit.attachEvent(keyword_, listener(op), {.priority = priority, .always = op[2] > 200}));
    if (op[0] % 8 == 6 && !listeners_.empty()) {
      const auto [owner, token] = listeners_[op[2] % listeners_.size()];
      owner.removeEvent(keyword_, token);
    }
    const auto isMovable = [&](const HandlerInfo& handler) {
      return !handler.pass && handler.keyword == Symbol(keyword_);
    };
    if (op[0] % 8 == 7 && std::ranges::count_if(type->handlers, isMovable) == 1)
      unit.setPriorities(type->name, {{keyword_, priority}});
  }

  /// Scales the payload, and changes the world from inside the dispatch.
  std::function<void(Event<>&)> listener(const Op& op) {
    return [this, op](Event<>& event) {
      const Symbol number = event.has("dt") ? "dt" : "amount";
      event.set(number, event.get<double>(number) * 1.3);
      if (op[2] % 5 == 0) event.stopEvent();
      units_[op[3] % units_.size()].dispatchEvent(events::damaged, {.amount = 0.7});
      change({static_cast<std::uint8_t>(2 + op[3] % 3), static_cast<std::uint8_t>(op[1] + op[3] % 7), op[2], op[3]});
    };
  }

  World* world_;
  Symbol keyword_;
  std::vector<TypePtr> types_;
  std::vector<Entity> units_;
  std::vector<std::pair<Entity, Listener>> listeners_;
};

std::vector<std::uint64_t> runTrolls(const std::vector<Op>& program, bool batched) {
  World world(standardRegistry());
  if (!batched) {
    // Stops the passes, so that a plain loop of dispatches can take their place.
    const auto stop = [&](Event<Update>& update) { update.stopEvent(); };
    world.worldEntity().attachEvent(events::update, stop, {.priority = 1000});
  }
  const auto update = [&](double dt) {
    world.update(dt);
    if (batched) return;
    for (const Entity unit : world.entities()) {
      if (const auto* own = unit.getComponent<HealthRegeneration>())
        unit.dispatchEvent(events::regeneration, {own->rate * dt});
    }
  };
  const auto spawn = [&] {
    return world.spawn(Life{.health = world.random().between(0, 100)}, HealthRegeneration{world.random().unit()});
  };
  return Driver(world, events::regeneration,
                {typeOf<Life>(), typeOf<HealthRegeneration>(), typeOf<StopRegeneration>(), typeOf<Armor>()})
      .run(program, spawn, update);
}

std::vector<std::uint64_t> runBees(const std::vector<Op>& program, Fusing fusing) {
  World world(Bees::registry(fusing));
  std::vector<TypePtr> types;
  for (int number = 0; number < 7; ++number)
    types.push_back(world.registry().findComponent("Mixer" + std::to_string(number)));
  return Driver(world, events::update, types)
      .run(program, [&] { return Bees::spawn(world); }, [&](double dt) { world.update(dt); });
}

}  // namespace

TEST_CASE("batching is invisible: a pass equals dispatching to each, bit for bit") {
  forAllPrograms("batched equals dispatched", [](const std::vector<Op>& program) {
    RC_ASSERT(runTrolls(program, true) == runTrolls(program, false));
  });
}

TEST_CASE("fusing is invisible: a fused chain equals the plain one, bit for bit") {
  forAllPrograms("fused equals plain", [](const std::vector<Op>& program) {
    const std::vector<std::uint64_t> plain = runBees(program, Fusing::none);
    for (const Fusing fusing : {Fusing::all, Fusing::some, Fusing::overlapping})
      RC_ASSERT(runBees(program, fusing) == plain);
  });
}

TEST_CASE("a fusion must name registered handlers of its keyword, in running order") {
  Registry registry = standardRegistry();
  expectParts(errorOf([&] { registry.fuse<&Life::onDamaged, &Armor::onDamaged>(events::damaged); }),
              {"Armor comes before Life"});
  expectParts(errorOf([&] { registry.fuse<&Armor::onDamaged, &Life::onHealed>(events::damaged); }),
              {"Life does not declare"});
  expectParts(errorOf([&] { Registry().fuse<&Armor::onDamaged, &Life::onDamaged>(events::damaged); }),
              {"not registered"});
}
