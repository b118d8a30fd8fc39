#define ENTT_DISABLE_ASSERT  // As in a release build.
#include <entt/entity/registry.hpp>
#include <entt/signal/sigh.hpp>

#include "own_components.hpp"
#include "peers/peers.hpp"
#include "peers/rules.hpp"

namespace bench::with_entt {
namespace {

using namespace rondel;

class Army : public Contender {
 public:
  explicit Army(Job armyJob) : job(armyJob), units(job.entities) { spawnAll(); }

  void spawnAll() {
    for (std::uint32_t index = 0; index < job.entities; ++index) {
      const entt::entity unit = units[index] = registry.create();
      lives.emplace(unit, startLife);
      if (job.hasShield(index)) shields.emplace(unit, startShield);
      if (job.hasArmor(index)) armors.emplace(unit, startArmor);
      if (job.hasSpikes(index)) spikes.emplace(unit);
      if (job.stranger) strangers.emplace(unit);
    }
  }

  template <class T>
  using Storage = entt::storage_for_t<T>;

  Job job;
  entt::registry registry;
  Storage<Life>& lives = registry.storage<Life>();
  Storage<Shield>& shields = registry.storage<Shield>();
  Storage<Armor>& armors = registry.storage<Armor>();
  Storage<SpikedArmor>& spikes = registry.storage<SpikedArmor>();
  Storage<Vulnerable>& strangers = registry.storage<Vulnerable>();
  std::vector<entt::entity> units;
};

/// Each handler hears every hit, and looks for its component.
class Hits : public Army {
 public:
  explicit Hits(Job hitJob) : Army(hitJob) {
    for (const entt::entity target : pick(units, job.order())) order_.push_back(entt::to_integral(target));
    for (const std::uint32_t index : job.destroyed()) registry.destroy(units[index]);
    // EnTT promises no order. As it stands, it calls the last one first.
    entt::sink sink(damaged);
    sink.connect<&Hits::onSpikes>(*this);
    sink.connect<&Hits::onLife>(*this);
    sink.connect<&Hits::onArmor>(*this);
    if (job.stranger) sink.connect<&Hits::onStranger>(*this);
    sink.connect<&Hits::onShield>(*this);
  }

  void hit(std::uint32_t target, PeerHit& hit) {
    damaged.collect([&hit] { return hit.stopped; }, entt::entity{target}, hit);
  }
  void run() override { dealt = sendHits(*this, order_, job.reflects); }
  double checksum() override {
    double sum = dealt + static_cast<double>(deaths_);
    for (const Life& life : lives) sum += life.max - life.health;
    return sum;
  }

  entt::sigh<void(entt::entity, PeerHit&)> damaged;
  double dealt = 0;

 private:
  void onStranger(entt::entity unit, PeerHit& hit) {
    if (strangers.contains(unit)) amplify(strangers.get(unit), hit);
  }
  void onShield(entt::entity unit, PeerHit& hit) {
    if (shields.contains(unit)) absorb(shields.get(unit), hit);
  }
  void onArmor(entt::entity unit, PeerHit& hit) {
    if (armors.contains(unit)) soak(armors.get(unit), hit);
  }
  void onLife(entt::entity unit, PeerHit& hit) {
    if (lives.contains(unit) && wound(lives.get(unit), hit)) ++deaths_;
  }
  void onSpikes(entt::entity unit, PeerHit& first) {
    if (!reflects(first, entt::to_integral(unit)) || !spikes.contains(unit)) return;
    PeerHit back = reflection(spikes.get(unit), first, entt::to_integral(unit));
    hit(first.source, back);
  }

  std::vector<std::uint32_t> order_;
  std::size_t deaths_ = 0;
};

class ChangingBuffs : public Hits {
 public:
  ChangingBuffs() : Hits(buffedArmy) { apply(changes_.first); }

  void run() override { apply(changes_.round); }
  double checksum() override {
    std::vector<std::uint32_t> all;
    for (const entt::entity unit : units) all.push_back(entt::to_integral(unit));
    return sendHits(*this, all, false);
  }

 private:
  struct Kind {
    entt::sparse_set* storage;
    void (*change)(entt::sparse_set& storage, entt::entity unit, bool gains);
  };

  template <class T>
  static void onBuff(Storage<T>& buffs, entt::entity unit, PeerHit& hit) {
    if (buffs.contains(unit)) hit.amount += buffs.get(unit).extra;
  }
  template <class T>
  static void change(entt::sparse_set& storage, entt::entity unit, bool gains) {
    auto& buffs = static_cast<Storage<T>&>(storage);
    if (gains) {
      buffs.emplace(unit);
    } else {
      buffs.erase(unit);
    }
  }
  void apply(const std::vector<BuffChange>& changes) {
    for (const auto& [entity, kind, gains] : changes) kinds_[kind].change(*kinds_[kind].storage, units[entity], gains);
  }

  BuffChanges changes_;
  std::array<Kind, buffKinds> kinds_ = forEachBuff([this]<class T>(T) {
    entt::sink(damaged).template connect<&onBuff<T>>(registry.storage<T>());
    return Kind{&registry.storage<T>(), &change<T>};
  });
};

class HitsAfterChanges final : public ChangingBuffs {
 public:
  HitsAfterChanges() {
    for (int done = 0; done < 10; ++done) ChangingBuffs::run();
  }

  void run() override { Hits::run(); }  // NOLINT(bugprone-parent-virtual-call)
  double checksum() override { return dealt; }
};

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
  Spawns() : Army({.entities = crowd}) { destroyAll(); }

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
  void spawnPlaced() {
    spawnAll();
    for (const entt::entity unit : units) transforms_.emplace(unit);
  }
  void destroyAll() {
    for (const entt::entity unit : units) registry.destroy(unit);
  }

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
Factory changingBuffs() { return make<ChangingBuffs>(); }
Factory hitsAfterChanges() { return make<HitsAfterChanges>(); }
Factory spawns() { return make<Spawns>(); }
Factory regeneration() { return make<RegenerationGroup>(); }
Factory motion() { return make<MotionGroup>(); }

}  // namespace bench::with_entt
