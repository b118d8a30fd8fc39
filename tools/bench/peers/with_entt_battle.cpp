// The battle as one would write it for EnTT: groups for the loops, cached storages, and a stat that is worked out anew
// only when one of its modifiers comes or goes.

#include "battle.hpp"
#include "peers/entt_army.hpp"

namespace bench::with_entt {
namespace {

using namespace rondel;

struct Equipment {
  std::array<entt::entity, 4> items{};
  std::size_t count = 0;
};
struct Sword {
  double damage = battle::swordDamage;
};
struct Charm {
  double reduction = battle::charmReduction;
};
struct Bases {
  double damage = battle::ownDamage;
  double armor = startArmor.reduction;
};
struct Member {
  entt::entity squad;
};
struct Squad {
  std::vector<entt::entity> members;
};
struct Banner {
  double armor = battle::bannerArmor;
};
struct Poison {
  entt::entity target;
  entt::entity source;
  double damage = battle::poisonDamage;
  double wait = battle::poisonPeriod;
  double left = battle::poisonDuration;
};

class Battle final : public Army {
 public:
  explicit Battle(std::uint32_t size) : Army({.entities = size}), director_(size), bars_(size) {
    for (std::uint32_t index = 0; index < size; ++index) {
      if (index % battle::squadSize == 0) registry.emplace<Squad>(squads_.emplace_back(registry.create()));
      const entt::entity unit = units[index];
      lives.get(unit) = battle::life;
      spikes.remove(unit);
      registry.emplace<HealthRegeneration>(unit, battle::regenerationRate);
      registry.emplace<Bases>(unit);
      registry.emplace<Member>(unit, squads_.back());
      registry.get<Squad>(squads_.back()).members.push_back(unit);
      attacks_.emplace(unit);
      const Equipment& worn = equipment_.emplace(unit, Equipment{{registry.create(), registry.create()}, 2});
      registry.emplace<Sword>(worn.items[0]);
      charms_.emplace(worn.items[1]);
      workOutStats(unit);
    }
    // EnTT promises no order. As it stands, it calls the last one first.
    entt::sink sink(damaged_);
    sink.connect<&Battle::setBar>(*this);
    sink.connect<&Battle::onLife>(*this);
    sink.connect<&Battle::onArmor>(*this);
    sink.connect<&Battle::onCharms>(*this);
    sink.connect<&Battle::onShield>(*this);
    director_.play(*this, battle::framesOfWarmUp);
  }

  void raiseBanner(std::uint32_t squad, bool isRaised) {
    if (isRaised) registry.emplace<Banner>(squads_[squad]);
    if (!isRaised) registry.remove<Banner>(squads_[squad]);
    for (const entt::entity unit : registry.get<Squad>(squads_[squad]).members) workOutStats(unit);
  }
  void attack(std::uint32_t attacker, std::uint32_t target) {
    hit(units[target], {.amount = attacks_.get(units[attacker]).damage, .source = entt::to_integral(units[attacker])});
  }
  void poison(std::uint32_t attacker, std::uint32_t target) {
    poisons_.emplace(registry.create(), Poison{units[target], units[attacker]});
  }
  void update() {
    registry.group<HealthRegeneration, Life>().each([](const HealthRegeneration& regeneration, Life& life) {
      life.restore(regeneration.rate * battle::frameTime);
    });
    for (auto [entity, poison] : poisons_.each()) {
      if ((poison.wait -= battle::frameTime) <= 0 && registry.valid(poison.target)) {
        poison.wait += battle::poisonPeriod;
        hit(poison.target, {.amount = poison.damage, .source = entt::to_integral(poison.source), .piercing = true});
      }
      if ((poison.left -= battle::frameTime) <= 0) registry.destroy(entity);
    }
  }

  void run() override { director_.play(*this, battle::framesOfRun); }
  double checksum() override {
    double sum = 0;
    for (const entt::entity unit : units)
      sum += battle::life.health - lives.get(unit).health + (bars_[entt::to_entity(unit)] != 0 ? 1 : 0);
    return sum;
  }

 private:
  [[nodiscard]] std::span<const entt::entity> itemsOf(entt::entity unit) const {
    if (!equipment_.contains(unit)) return {};
    const Equipment& worn = equipment_.get(unit);
    return {worn.items.data(), worn.count};
  }
  void workOutStats(entt::entity unit) {
    Bases stats = registry.get<Bases>(unit);
    for (const entt::entity item : itemsOf(unit)) {
      if (const Sword* sword = registry.try_get<Sword>(item)) stats.damage += sword->damage;
    }
    if (const Banner* banner = registry.try_get<Banner>(registry.get<Member>(unit).squad)) stats.armor += banner->armor;
    attacks_.get(unit).damage = stats.damage;
    armors.get(unit).reduction = stats.armor;
  }

  void hit(entt::entity unit, PeerHit hit) {
    damaged_.collect([&hit] { return hit.stopped; }, unit, hit);
  }
  void onShield(entt::entity unit, PeerHit& hit) {
    if (shields.contains(unit)) absorb(shields.get(unit), hit);
  }
  void onCharms(entt::entity unit, PeerHit& hit) {
    for (const entt::entity item : itemsOf(unit)) {
      if (charms_.contains(item)) hit.amount -= charms_.get(item).reduction;
    }
  }
  void onArmor(entt::entity unit, PeerHit& hit) {
    if (armors.contains(unit)) soak(armors.get(unit), hit);
  }
  void onLife(entt::entity unit, PeerHit& hit) {
    if (lives.contains(unit)) wound(lives.get(unit), hit);
  }
  void setBar(entt::entity unit, PeerHit& /*hit*/) {
    if (lives.contains(unit)) bars_[entt::to_entity(unit)] = lives.get(unit).health / lives.get(unit).max;
  }

  battle::Director director_;
  std::vector<double> bars_;
  std::vector<entt::entity> squads_;
  entt::sigh<void(entt::entity, PeerHit&)> damaged_;
  Storage<Attack>& attacks_ = registry.storage<Attack>();
  Storage<Equipment>& equipment_ = registry.storage<Equipment>();
  Storage<Charm>& charms_ = registry.storage<Charm>();
  Storage<Poison>& poisons_ = registry.storage<Poison>();
};

}  // namespace

Factory battleOf(std::uint32_t units) { return make<Battle>(units); }

}  // namespace bench::with_entt
