#include "peers/entt_army.hpp"

namespace bench::with_entt {
namespace {

using namespace rondel;

/// The game has a handler for the keyword, and none of these units has its component.
class Unheard final : public Army {
 public:
  explicit Unheard(Job unheardJob) : Army(unheardJob), targets_(pick(units, job.order())) {
    entt::sink(heal_).connect<&Unheard::onHeal>(*this);
  }

  void run() override {
    std::size_t unstopped = 0;
    for (const entt::entity target : targets_) {
      Order order;
      heal_.publish(target, order);
      unstopped += order.stopped ? 0U : 1U;
    }
    unstopped_ = unstopped;
  }
  double checksum() override { return static_cast<double>(unstopped_); }

 private:
  struct Order {
    Aid aid;
    bool stopped = false;
  };

  void onHeal(entt::entity unit, Order& order) {
    if (healers_.contains(unit)) order.stopped = true;
  }

  Storage<Heal>& healers_ = registry.storage<Heal>();
  entt::sigh<void(entt::entity, Order&)> heal_;
  std::vector<entt::entity> targets_;
  std::size_t unstopped_ = 0;
};

class Lookups final : public Army {
 public:
  explicit Lookups(Job lookupJob) : Army(lookupJob), targets_(pick(units, job.order())) {}

  void run() override {
    double sum = 0;
    for (const entt::entity target : targets_) {
      if (armors.contains(target)) sum += armors.get(target).reduction;
    }
    sum_ = sum;
  }
  double checksum() override { return sum_; }

 private:
  std::vector<entt::entity> targets_;
  double sum_ = 0;
};

class Writes : public Army {
 public:
  using Army::Army;

  double checksum() override {
    double sum = 0;
    for (const Life& life : lives) sum += life.max - life.health;
    return sum;
  }
};

class WritesInLoop final : public Writes {
 public:
  WritesInLoop() : Writes({.entities = crowd}) {}

  void run() override {
    registry.view<Life>().each([](Life& life) { life.health -= 1; });
  }
};

class WritesAfterLookups final : public Writes {
 public:
  explicit WritesAfterLookups(Job writeJob) : Writes(writeJob), targets_(pick(units, job.order())) {}

  void run() override {
    for (const entt::entity target : targets_) {
      if (lives.contains(target)) lives.get(target).health -= 1;
    }
  }

 private:
  std::vector<entt::entity> targets_;
};

class Buffs final : public Army {
 public:
  explicit Buffs(Job buffJob) : Army(buffJob), targets_(pick(units, job.shuffled())) {}

  void run() override {
    for (const entt::entity target : targets_) buffs_.emplace(target);
    std::size_t removed = 0;
    for (const entt::entity target : targets_) removed += buffs_.remove(target) ? 1U : 0U;
    removed_ = removed;
  }
  double checksum() override { return static_cast<double>(removed_); }

 private:
  Storage<Vulnerable>& buffs_ = registry.storage<Vulnerable>();
  std::vector<entt::entity> targets_;
  std::size_t removed_ = 0;
};

class Spawns final : public Army {
 public:
  explicit Spawns(bool inBulk) : Army({.entities = crowd}), inBulk_(inBulk) { destroyAll(); }

  void run() override {
    spawnPlaced();
    destroyAll();
  }
  double checksum() override {
    spawnPlaced();
    double sum = 0;
    for (const entt::entity unit : units) sum += shields.get(unit).value + transforms_.get(unit).size;
    destroyAll();
    return sum;
  }

 private:
  void spawnRange() {
    registry.create(units.begin(), units.end());
    lives.insert(units.begin(), units.end(), startLife);
    shields.insert(units.begin(), units.end(), startShield);
    armors.insert(units.begin(), units.end(), startArmor);
    spikes.insert(units.begin(), units.end());
    transforms_.insert(units.begin(), units.end());
  }
  void spawnPlaced() {
    if (inBulk_) return spawnRange();
    spawnAll();
    for (const entt::entity unit : units) transforms_.emplace(unit);
  }
  void destroyAll() {
    if (inBulk_) return registry.destroy(units.begin(), units.end());
    for (const entt::entity unit : units) registry.destroy(unit);
  }

  bool inBulk_;
  Storage<Transform>& transforms_ = registry.storage<Transform>();
};

/// A crowd with two components, in a group that owns both.
template <class A, class B>
class Group : public Contender {
 public:
  Group(A first, B second) {
    for (std::uint32_t made = 0; made < crowd; ++made) {
      const entt::entity unit = registry.create();
      registry.emplace<A>(unit, first);
      registry.emplace<B>(unit, second);
    }
  }

  entt::registry registry;
  decltype(registry.group<A, B>()) group = registry.group<A, B>();
};

class RegenerationGroup final : public Group<Life, HealthRegeneration> {
 public:
  RegenerationGroup() : Group(wounded, {}) {}

  void run() override {
    group.each([](Life& life, const HealthRegeneration& own) { life.restore(own.rate * dt); });
  }
  double checksum() override {
    double sum = 0;
    for (const Life& life : registry.storage<Life>()) sum += life.health;
    return sum;
  }
};

class MotionGroup final : public Group<Motion, Transform> {
 public:
  MotionGroup() : Group(startMotion, {}) {}

  void run() override {
    group.each([](Motion& motion, Transform& transform) {
      motion.accelerate(dt);
      const double dx = motion.vx * dt;
      const double dy = motion.vy * dt;
      transform.x += dx;
      transform.y += dy;
    });
  }
  double checksum() override {
    double sum = 0;
    for (const Transform& transform : registry.storage<Transform>()) sum += transform.x + transform.y;
    return sum;
  }
};

}  // namespace

Factory hits(Job job) { return make<Hits>(job); }
Factory unheard(Job job) { return make<Unheard>(job); }
Factory lookups(Job job) { return make<Lookups>(job); }
Factory buffs(Job job) { return make<Buffs>(job); }
Factory spawns() { return make<Spawns>(false); }
Factory spawnsInBulk() { return make<Spawns>(true); }
Factory writesInLoop() { return make<WritesInLoop>(); }
Factory writesAfterLookups(Job job) { return make<WritesAfterLookups>(job); }
Factory regeneration() { return make<RegenerationGroup>(); }
Factory motion() { return make<MotionGroup>(); }

}  // namespace bench::with_entt
