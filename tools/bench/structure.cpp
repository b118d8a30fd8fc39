// Finding, attaching and removing components; spawning and destroying entities.

#include "peers/peers.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

using namespace rondel;

class Lookups final : public Army {
 public:
  explicit Lookups(Job lookupJob) : Army(lookupJob), targets_(pick(units, job.order())) {}

  void run() override {
    double sum = 0;
    for (const Handle target : targets_) {
      if (const Armor* armor = world.entity(target).getComponent<const Armor>()) sum += armor->reduction;
    }
    sum_ = sum;
  }
  double checksum() override { return sum_; }

 private:
  std::vector<Handle> targets_;
  double sum_ = 0;
};

class Buffs final : public Army {
 public:
  explicit Buffs(Job buffJob) : Army(buffJob), targets_(pick(units, job.shuffled())) {}

  void run() override {
    for (const Handle target : targets_) world.entity(target).attachComponent(Vulnerable{});
    std::size_t removed = 0;
    for (const Handle target : targets_) removed += world.entity(target).removeComponent<Vulnerable>() ? 1U : 0U;
    removed_ = removed;
  }
  double checksum() override { return static_cast<double>(removed_); }

 private:
  std::vector<Handle> targets_;
  std::size_t removed_ = 0;
};

class Spawns final : public InWorld {
 public:
  explicit Spawns(bool inBulk = false) : inBulk_(inBulk) {}

  void run() override {
    spawnAll();
    destroyAll();
  }
  double checksum() override {
    spawnAll();
    double sum = 0;
    world.each<const Shield, const Transform>(
        [&](const Shield& shield, const Transform& at) { sum += shield.value + at.size; });
    destroyAll();
    return sum;
  }

 private:
  void spawnAll() {
    if (inBulk_) {
      entities_ = world.spawnMany(prefab_, crowd);
    } else {
      for (Handle& handle : handles_) handle = world.spawn(prefab_);
    }
  }
  void destroyAll() {
    if (inBulk_) return world.destroyMany(entities_);
    for (const Handle handle : handles_) world.entity(handle).destroy();
  }

  Prefab prefab_{world.registry(), "unit", {{startLife}, {startShield}, {startArmor}, {SpikedArmor{}}, {Transform{}}}};
  std::vector<Handle> handles_ = std::vector<Handle>(crowd);
  bool inBulk_;
  std::vector<Entity> entities_;
};

Workload lookups(std::string name, Job job) {
  return {std::move(name), job.visits(), make<Lookups>(job), {faster("EnTT", 1, with_entt::lookups(job))}};
}

}  // namespace

Factory spawnsAndDestroys() { return make<Spawns>(); }

void addStructure(Workloads& workloads) {
  constexpr Job thousand;
  workloads.push_back(lookups("getComponent, 1k", thousand));
  workloads.push_back(lookups("getComponent, 1M", {.entities = 1'000'000}));
  workloads.push_back(
      {"attach and remove a buff, 1k",
       thousand.entities,
       make<Buffs>(thousand),
       {faster("EnTT", 2, with_entt::buffs(thousand)), faster("Signals2", 20, with_signals2::buffs(thousand))}});
  workloads.push_back({"spawn and destroy, 5 components, 100k",
                       crowd,
                       make<Spawns>(),
                       {within("hand-written", 1.5, by_hand::spawns()), faster("EnTT", 5, with_entt::spawns()),
                        faster("Signals2", 70, with_signals2::spawns())}});
  workloads.push_back({"spawnMany and destroyMany, 100k",
                       crowd,
                       make<Spawns>(true),
                       {within("hand-written", 2.5, by_hand::spawns()), faster("EnTT", 0, with_entt::spawnsInBulk())}});
}

}  // namespace bench
