#pragma once

#define ENTT_DISABLE_ASSERT  // As in a release build.
#include <entt/entity/registry.hpp>
#include <entt/signal/sigh.hpp>

#include "peers/peers.hpp"
#include "peers/rules.hpp"

namespace bench::with_entt {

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
      if (job.unfused) strangers.emplace(unit);
    }
  }

  template <class T>
  using Storage = entt::storage_for_t<T>;

  Job job;
  entt::registry registry;
  Storage<rondel::Life>& lives = registry.storage<rondel::Life>();
  Storage<rondel::Shield>& shields = registry.storage<rondel::Shield>();
  Storage<rondel::Armor>& armors = registry.storage<rondel::Armor>();
  Storage<rondel::SpikedArmor>& spikes = registry.storage<rondel::SpikedArmor>();
  Storage<rondel::Vulnerable>& strangers = registry.storage<rondel::Vulnerable>();
  std::vector<entt::entity> units;
};

/// Each handler hears every hit, and looks for its component. A new registry numbers its entities as the job does.
class Hits : public Army {
 public:
  explicit Hits(Job hitJob) : Army(hitJob), volleys_(job, job.volleys()) {
    for (const std::uint32_t index : job.destroyed()) registry.destroy(units[index]);
    // EnTT promises no order. As it stands, it calls the last one first.
    entt::sink sink(damaged);
    sink.connect<&Hits::onSpikes>(*this);
    if (job.modifiers == Modifiers::readingHealth) {
      attacks_.insert(units.begin(), units.end());
      sink.connect<&Hits::onRage>(*this);
    }
    sink.connect<&Hits::onLife>(*this);
    sink.connect<&Hits::onArmor>(*this);
    if (job.unfused) sink.connect<&Hits::onStranger>(*this);
    sink.connect<&Hits::onShield>(*this);
  }

  void hit(std::uint32_t target, PeerHit& hit) {
    damaged.collect([&hit] { return hit.stopped; }, entt::entity{target}, hit);
  }
  void prepare() override {
    for (rondel::Shield& shield : shields) shield = startShield;
  }
  void run() override { dealt = sendHits(*this, volleys_.next(), job.sourcesVary); }
  double checksum() override {
    double sum = dealt + static_cast<double>(deaths_);
    for (const rondel::Life& life : lives) sum += life.max - life.health;
    for (const rondel::Attack& attack : attacks_) sum += attack.damage;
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
  void onRage(entt::entity unit, PeerHit& /*hit*/) {
    if (attacks_.contains(unit)) attacks_.get(unit).damage = lives.get(unit).max - lives.get(unit).health;
  }
  void onSpikes(entt::entity unit, PeerHit& first) {
    if (!reflects(first, entt::to_integral(unit)) || !spikes.contains(unit)) return;
    PeerHit back = reflection(spikes.get(unit), first, entt::to_integral(unit));
    hit(first.source, back);
  }

  Storage<rondel::Attack>& attacks_ = registry.storage<rondel::Attack>();
  Volleys<std::uint32_t> volleys_;
  std::size_t deaths_ = 0;
};

}  // namespace bench::with_entt
