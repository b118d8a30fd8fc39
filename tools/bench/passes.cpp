#include <cmath>

#include "peers/peers.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

using namespace rondel;

class RegenerationPass : public InWorld {
 public:
  explicit RegenerationPass(double stopped = 0, double destroyed = 0) {
    const Prefab troll(world.registry(), "troll", {{wounded}, {HealthRegeneration{}}});
    for (std::size_t made = 0; made < crowd; ++made) world.spawn(troll);
    for (const Entity unit : world.entities()) {
      if (world.random().chance(stopped)) unit.attachComponent(StopRegeneration{});
      if (world.random().chance(destroyed)) unit.destroy();
    }
  }

  void run() override { world.update(dt); }
  double checksum() override {
    double sum = 0;
    world.each<const Life>([&](const Life& life) { sum += life.health; });
    return sum;
  }
};

class RegenerationDispatched final : public RegenerationPass {
 public:
  void run() override {
    world.each<const HealthRegeneration>(
        [](Entity unit, const HealthRegeneration& own) { unit.dispatchEvent(events::regeneration, own.send(dt)); });
  }
};

class MotionPass final : public InWorld {
 public:
  MotionPass() {
    for (std::size_t made = 0; made < crowd; ++made) world.spawn(startMotion, Transform{});
  }

  void run() override { world.update(dt); }
  double checksum() override {
    double sum = 0;
    world.each<const Transform>([&](const Transform& transform) { sum += transform.x + transform.y; });
    return sum;
  }
};

/// One of a bee's seven habits.
template <int Number>
struct Habit {
  double level = Number;

  void onUpdate(const Update& update) { level = level * 0.99 + update.dt; }

  static void describe(Spec<Habit>& spec) {
    spec.name("Habit" + std::to_string(Number));
    spec.field("level", &Habit::level);
    spec.template on<&Habit::onUpdate>(events::update);
  }
};

template <int... Number>
class Bees final : public InWorld {
 public:
  static constexpr std::size_t count = 5000;

  explicit Bees(bool fused) : InWorld(registry(fused)) {
    for (std::size_t made = 0; made < count; ++made) world.spawn(Habit<Number>{}...);
  }

  void run() override { world.update(dt); }
  double checksum() override {
    double sum = 0;
    world.each<const Habit<Number>...>([&](const Habit<Number>&... habits) { sum += (habits.level + ...); });
    return sum;
  }

 private:
  static Registry registry(bool fused) {
    Registry registry;
    registry.add<Habit<Number>...>();
    if (fused) registry.fuse<&Habit<Number>::onUpdate...>(events::update);
    return registry;
  }
};

/// Every unit is ready to hurt in every update, and overlaps one other on average.
class Contacts final : public InWorld {
 public:
  explicit Contacts(std::size_t count) {
    const double side = 2 * std::sqrt(static_cast<double>(count));
    for (std::size_t made = 0; made < count; ++made) {
      world.spawn(Transform{world.random().between(0, side), world.random().between(0, side)}, Hitbox{},
                  Life{.max = 1e12}, ContactDamage{.amount = 1, .cooldown = 0});
    }
  }

  void run() override { world.update(dt); }
  double checksum() override { return world.time(); }
};

}  // namespace

void addPasses(Workloads& workloads) {
  workloads.push_back(
      {"regeneration pass, 100k",
       crowd,
       make<RegenerationPass>(),
       {within("hand-written", 2, by_hand::regeneration()), faster("EnTT", 1.4, with_entt::regeneration()),
        faster("dispatching to each", 8, make<RegenerationDispatched>())}});
  workloads.push_back({"regeneration, 1% stopped",
                       crowd,
                       make<RegenerationPass>(0.01),
                       {withinOther("none stopped", 1.6, make<RegenerationPass>())}});
  workloads.push_back({"regeneration, 10% destroyed",
                       crowd,
                       make<RegenerationPass>(0.0, 0.1),
                       {withinOther("none destroyed", 1.6, make<RegenerationPass>())}});
  workloads.push_back({"Motion pass, 100k",
                       crowd,
                       make<MotionPass>(),
                       {within("hand-written", 1.5, by_hand::motion()), faster("EnTT", 1.1, with_entt::motion())}});
  using Swarm = Bees<0, 1, 2, 3, 4, 5, 6>;
  workloads.push_back({"7 update handlers, fused",
                       Swarm::count,
                       make<Swarm>(true),
                       {faster("the plain chain", 1.5, make<Swarm>(false))}});
  for (const std::size_t count : {crowd / 10, crowd}) {
    workloads.push_back({"ContactDamage, " + std::to_string(count / 1000) + "k, for each entity",
                         count,
                         make<Contacts>(count),
                         {withinOther("a tenth as many", 1.5, make<Contacts>(count / 10), count / 10)}});
  }
}

}  // namespace bench
