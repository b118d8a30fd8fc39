// Writes through pointers, as a game's own systems make them. Each run ends with an update, by when the world must have
// seen them, so that what it costs to notice a write is timed too.

#include "peers/peers.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

using namespace rondel;

class Writes : public Army {
 public:
  using Army::Army;

  double checksum() override {
    double sum = 0;
    world.each<const Life>([&](const Life& life) { sum += life.max - life.health; });
    return sum;
  }
};

class WritesInLoop final : public Writes {
 public:
  WritesInLoop() : Writes({.entities = crowd}) {}

  void run() override {
    world.each<Life>([](Life& life) { life.health -= 1; });
    world.update(dt);
  }
};

class WritesAfterLookups final : public Writes {
 public:
  explicit WritesAfterLookups(Job writeJob) : Writes(writeJob), targets_(pick(units, job.order())) {}

  void run() override {
    for (const Handle target : targets_) {
      if (Life* life = world.entity(target).getComponent<Life>()) life->health -= 1;
    }
    world.update(dt);
  }

 private:
  std::vector<Handle> targets_;
};

}  // namespace

void addWrites(Workloads& workloads) {
  constexpr Job thousand;
  workloads.push_back({"each<Life> that writes health, 100k",
                       crowd,
                       make<WritesInLoop>(),
                       {faster("EnTT", 0, with_entt::writesInLoop())}});
  workloads.push_back({"getComponent<Life> and a write, 1k",
                       thousand.visits(),
                       make<WritesAfterLookups>(thousand),
                       {faster("EnTT", 0, with_entt::writesAfterLookups(thousand))}});
}

}  // namespace bench
