#pragma once

#include <rondel/components.hpp>

#include "harness.hpp"
#include "own_components.hpp"

namespace bench {

inline rondel::Registry standardRegistry() {
  rondel::Registry registry;
  rondel::addStandardComponents(registry);
  return registry;
}

/// A contender that has a world.
class InWorld : public Contender {
 public:
  explicit InWorld(const rondel::Registry& registry = standardRegistry()) : world(registry) {}

  rondel::World world;
};

/// A world with a job's entities in it.
class Army : public InWorld {
 public:
  explicit Army(Job armyJob)
      : InWorld(armyJob.components == Components::standard ? standardRegistry()
                                                           : ownRegistry(armyJob.components == Components::ownFused)),
        job(armyJob) {
    const std::vector<rondel::Prefab> mixes =
        job.components == Components::standard
            ? mixesOf<rondel::Shield, rondel::Armor, rondel::Life, rondel::SpikedArmor>()
            : mixesOf<OwnShield, OwnArmor, OwnLife, OwnSpikes>();
    units.reserve(job.entities);
    for (std::uint32_t index = 0; index < job.entities; ++index) units.push_back(world.spawn(mixes[index % 8]));
    for (const std::uint32_t index : job.destroyed()) world.entity(units[index]).destroy();
    if (!job.allInUse) return;
    const rondel::Entity bystander = world.spawn();
    for (const rondel::TypePtr& type : world.registry().components()) bystander.attachComponent(rondel::Instance(type));
  }

  /// By attaching over them: a pointer to write through would make the world watch every shield.
  void refillShields() const {
    for (std::uint32_t index = 0; index < job.entities; ++index) {
      const rondel::Entity unit = world.entity(units[index]);
      if (!unit || !job.hasShield(index)) continue;
      if (job.components == Components::standard) {
        unit.attachComponent(startShield);
      } else {
        unit.attachComponent(OwnShield{startShield});
      }
    }
  }

  /// Returns what the hits dealt.
  [[nodiscard]] double hitEach(std::span<const rondel::Handle> targets) const {
    const bool sourcesVary = job.sourcesVary;
    double sum = 0;
    rondel::Handle source = units[Job::attacker];
    for (const rondel::Handle target : targets) {
      rondel::Damage hit{.amount = hitAmount, .source = source};
      world.entity(target).dispatchEvent(rondel::events::damaged, hit);
      sum += hit.dealt;
      if (sourcesVary) source = target;
    }
    return sum;
  }

  Job job;
  std::vector<rondel::Handle> units;

 private:
  template <class Shield, class Armor, class Life, class Spikes>
  std::vector<rondel::Prefab> mixesOf() {
    std::vector<rondel::Prefab> mixes;
    for (std::uint32_t mix = 0; mix < 8; ++mix) {
      std::vector<rondel::Prefab::Part> parts{{Life{startLife}}};
      if (job.hasShield(mix)) parts.push_back({Shield{startShield}});
      if (job.hasArmor(mix)) parts.push_back({Armor{startArmor}});
      if (job.hasSpikes(mix)) parts.push_back({Spikes{}});
      if (job.unfused) parts.push_back({Unfused{}});
      mixes.emplace_back(world.registry(), job.mixed ? "mix" + std::to_string(mix) : "unit", parts);
    }
    return mixes;
  }
};

/// The job's hits, through its components. A run is one volley.
class Hits : public Army {
 public:
  explicit Hits(Job hitJob) : Army(hitJob), volleys(job, pick(units, job.volleys())) {}

  void prepare() override { refillShields(); }
  void run() override { dealt = hitEach(volleys.next()); }
  double checksum() override { return dealt + wounds(); }

  /// The health that all have lost.
  double wounds() {
    double sum = 0;
    const auto add = [&](const rondel::Life& life) { sum += life.max - life.health; };
    world.each<const rondel::Life>(add);
    if (job.components != Components::standard) world.each<const OwnLife>(add);
    return sum;
  }

  Volleys<rondel::Handle> volleys;
  double dealt = 0;
};

/// Of `crowd` entities with five components.
Factory spawnsAndDestroys();

}  // namespace bench
