#pragma once

// The standard components' arithmetic, for contenders that are not Rondel.

#include "jobs.hpp"

namespace bench {

struct PeerHit {
  static constexpr std::uint32_t nobody = 0xffff'ffff;

  double amount = 0;
  std::uint32_t source = nobody;
  bool piercing = false;
  bool reflected = false;
  bool stopped = false;
  double absorbed = 0;
  double dealt = 0;
};

inline void absorb(rondel::Shield& shield, PeerHit& hit) {
  if (!(shield.value > 0) || !(hit.amount > 0) || hit.piercing) return;
  const double taken = rondel::lesser(shield.value, hit.amount);
  shield.value = rondel::withoutDust(shield.value - taken);
  hit.amount = rondel::withoutDust(hit.amount - taken);
  hit.absorbed += taken;
  hit.stopped = hit.amount == 0;
}

inline void amplify(const rondel::Vulnerable& buff, PeerHit& hit) {
  hit.amount = rondel::withoutDust(rondel::countedAmount(hit.amount) * buff.factor);
}

inline void soak(const rondel::Armor& armor, PeerHit& hit) {
  if (!hit.piercing) hit.amount = rondel::withoutDust(rondel::countedAmount(hit.amount) - armor.reduction);
}

/// Returns whether that killed it.
inline bool wound(rondel::Life& life, PeerHit& hit) {
  const double taken = rondel::lesser(life.health, rondel::countedAmount(hit.amount));
  if (!(taken > 0)) return false;
  life.health = rondel::withoutDust(life.health - taken);
  hit.dealt += taken;
  return life.health == 0;
}

inline bool reflects(const PeerHit& hit, std::uint32_t self) {
  return hit.source != PeerHit::nobody && hit.source != self && !hit.reflected && hit.dealt > 0;
}

inline PeerHit reflection(const rondel::SpikedArmor& spikes, const PeerHit& hit, std::uint32_t self) {
  return {.amount = hit.dealt * spikes.fraction, .source = self, .reflected = true};
}

/// Sends a job's hits through `Peer::hit(target, hit)`, and adds up what they dealt.
template <class Peer>
double sendHits(Peer& peer, std::span<const std::uint32_t> targets, bool sourcesVary) {
  double dealt = 0;
  std::uint32_t source = Job::attacker;
  for (const std::uint32_t target : targets) {
    PeerHit hit{.amount = hitAmount, .source = source};
    peer.hit(target, hit);
    dealt += hit.dealt;
    if (sourcesVary) source = target;
  }
  return dealt;
}

}  // namespace bench
