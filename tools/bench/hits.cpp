#include "hits.hpp"

#include <rondel/prefabs.hpp>
#include <rondel/tools/trace_log.hpp>

#include "worlds.hpp"

namespace bench {
namespace {

using namespace rondel;

class Hits : public InWorld {
 public:
  explicit Hits(HitJob hitJob) : job(hitJob) {
    std::vector<Prefab> mixes;
    for (std::uint32_t mix = 0; mix < 8; ++mix) {
      std::vector<Prefab::Part> parts{{startLife}};
      if (job.hasShield(mix)) parts.push_back({startShield});
      if (job.hasArmor(mix)) parts.push_back({startArmor});
      if (job.hasSpikes(mix)) parts.push_back({SpikedArmor{}});
      mixes.emplace_back(world.registry(), job.mixed ? "mix" + std::to_string(mix) : "unit", parts);
    }
    std::vector<Handle> units;
    units.reserve(job.entities);
    for (std::uint32_t index = 0; index < job.entities; ++index) units.push_back(world.spawn(mixes[index % 8]));
    for (const std::uint32_t index : job.order()) targets.push_back(units[index]);
  }

  void run() override {
    double sum = 0;
    Handle last;
    for (const Handle target : targets) {
      Damage hit{.amount = hitAmount, .source = job.reflects ? last : Handle{}};
      world.entity(target).dispatchEvent(events::damaged, hit);
      sum += hit.dealt;
      last = target;
    }
    dealt = sum;
  }
  double checksum() override {
    double sum = dealt;
    world.each<Life>([&](const Life& life) { sum += life.max - life.health; });
    return sum;
  }

  HitJob job;
  std::vector<Handle> targets;
  double dealt = 0;
};

/// The same hits, through the same four components written as rules.
class RuleHits final : public Hits {
 public:
  explicit RuleHits(HitJob hitJob) : Hits(hitJob) {
    Registry registry = world.registry();
    loadLibrary(registry, {HIT_CHAIN_RULES});
    world.adopt(registry);
    for (const Entity unit : world.entities()) {
      for (const TypePtr& type : unit.components()) unit.removeComponent(type->name);
      for (const char* name : {"RuleShield", "RuleArmor", "RuleLife", "RuleSpikes"})
        unit.attachComponent(Instance(registry.findComponent(name)));
      unit.write("RuleShield", "value", startShield.value);
      unit.write("RuleArmor", "reduction", startArmor.reduction);
      unit.write("RuleLife", "health", startLife.health);
    }
  }

  double checksum() override {
    double sum = dealt;
    for (const Entity unit : world.entities()) sum += startLife.health - unit.read("RuleLife", "health").as<double>();
    return sum;
  }
};

class HitsAfterTracing final : public Hits {
 public:
  explicit HitsAfterTracing(HitJob hitJob) : Hits(hitJob) { const TraceLog log(world); }
};

}  // namespace

void addHits(Workloads& workloads) {
  const auto add = [&](const char* name, HitJob job, double hand, double signals) {
    workloads.push_back(
        {name,
         job.hits(),
         make<Hits>(job),
         {within("hand-written", hand, handWrittenHits(job)), faster("Signals2", signals, signalHits(job))}});
  };
  add("hit, 1k entities", {}, 2.5, 10);
  add("hit, 8 mixes", {.mixed = true}, 1.5, 6);
  add("hit that reflects", {.reflects = true}, 0, 0);
  workloads.push_back({"hit through JSON rules",
                       HitJob{}.hits(),
                       make<RuleHits>(HitJob{}),
                       {within("C++ components", 4, make<Hits>(HitJob{}))}});
  workloads.push_back({"hit, tracing turned off again",
                       HitJob{}.hits(),
                       make<HitsAfterTracing>(HitJob{}),
                       {within("never traced", 0, make<Hits>(HitJob{}))}});
}

}  // namespace bench
