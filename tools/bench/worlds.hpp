#pragma once

#include <rondel/components.hpp>

#include "harness.hpp"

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

}  // namespace bench
