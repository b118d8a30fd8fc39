#pragma once

#include <rondel/components.hpp>

#include "harness.hpp"
#include "jobs.hpp"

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
  explicit Army(Job armyJob) : job(armyJob) {
    std::vector<rondel::Prefab> mixes;
    for (std::uint32_t mix = 0; mix < 8; ++mix) {
      std::vector<rondel::Prefab::Part> parts{{startLife}};
      if (job.hasShield(mix)) parts.push_back({startShield});
      if (job.hasArmor(mix)) parts.push_back({startArmor});
      if (job.hasSpikes(mix)) parts.push_back({rondel::SpikedArmor{}});
      mixes.emplace_back(world.registry(), job.mixed ? "mix" + std::to_string(mix) : "unit", parts);
    }
    units.reserve(job.entities);
    for (std::uint32_t index = 0; index < job.entities; ++index) units.push_back(world.spawn(mixes[index % 8]));
    for (const std::uint32_t index : job.destroyed()) world.entity(units[index]).destroy();
  }

  Job job;
  std::vector<rondel::Handle> units;
};

}  // namespace bench
