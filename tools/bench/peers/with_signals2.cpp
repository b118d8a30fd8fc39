#include <boost/signals2/dummy_mutex.hpp>
#include <boost/signals2/signal.hpp>
#include <boost/signals2/signal_type.hpp>
#include <optional>

#include "peers/peers.hpp"
#include "peers/rules.hpp"

namespace bench::with_signals2 {
namespace {

using namespace rondel;
namespace keywords = boost::signals2::keywords;

/// A slot returns whether it stopped the event.
struct UntilStopped {
  using result_type = bool;
  template <class Slots>
  bool operator()(Slots slot, Slots end) const {
    while (slot != end && !*slot) ++slot;
    return slot != end;
  }
};

template <class Payload>
using Signal = typename boost::signals2::signal_type<bool(Payload&), keywords::combiner_type<UntilStopped>,
                                                     keywords::mutex_type<boost::signals2::dummy_mutex>>::type;

struct Unit {
  Life life = startLife;
  Shield shield = startShield;
  Armor armor = startArmor;
  SpikedArmor spikes;
  bool dead = false;
  Signal<PeerHit> damaged;
};

/// Units that stay where they are, so that slots can point at them.
class Army : public Contender {
 public:
  explicit Army(Job armyJob) : job(armyJob), units(job.entities) {}

  void spawnAll() {
    for (std::uint32_t index = 0; index < job.entities; ++index) {
      Unit& unit = units[index].emplace();
      if (job.hasShield(index)) connect(unit, 200, [&unit](PeerHit& hit) { absorb(unit.shield, hit); });
      if (job.hasArmor(index)) connect(unit, 100, [&unit](PeerHit& hit) { soak(unit.armor, hit); });
      connect(unit, 0, [&unit](PeerHit& hit) { unit.dead = wound(unit.life, hit) || unit.dead; });
      if (!job.hasSpikes(index)) continue;
      connect(unit, -100, [this, &unit, index](PeerHit& first) {
        if (!reflects(first, index)) return;
        PeerHit back = reflection(unit.spikes, first, index);
        hit(first.source, back);
      });
    }
  }
  void hit(std::uint32_t target, PeerHit& hit) {
    if (std::optional<Unit>& unit = units[target]) unit->damaged(hit);
  }

  template <class Handle>
  static boost::signals2::connection connect(Unit& unit, int priority, Handle handle) {
    return unit.damaged.connect(-priority, [handle](PeerHit& hit) {
      handle(hit);
      return hit.stopped;
    });
  }

  Job job;
  std::vector<std::optional<Unit>> units;
};

class Hits final : public Army {
 public:
  explicit Hits(Job hitJob) : Army(hitJob), volleys_(job, job.volleys()) {
    spawnAll();
    for (const std::uint32_t index : job.destroyed()) units[index].reset();
  }

  void prepare() override {
    for (std::optional<Unit>& unit : units) {
      if (unit) unit->shield = startShield;
    }
  }
  void run() override { dealt_ = sendHits(*this, volleys_.next(), job.sourcesVary); }
  double checksum() override {
    double sum = dealt_;
    for (const std::optional<Unit>& unit : units) sum += unit ? unit->life.max - unit->life.health : 0;
    return sum;
  }

 private:
  Volleys<std::uint32_t> volleys_;
  double dealt_ = 0;
};

class Unheard final : public Contender {
 public:
  explicit Unheard(Job job) : order_(job.order()), signals_(job.entities) {}

  void run() override {
    std::size_t unstopped = 0;
    for (const std::uint32_t target : order_) {
      Aid aid;
      unstopped += signals_[target](aid) ? 0U : 1U;
    }
    unstopped_ = unstopped;
  }
  double checksum() override { return static_cast<double>(unstopped_); }

 private:
  std::vector<std::uint32_t> order_;
  std::vector<Signal<Aid>> signals_;
  std::size_t unstopped_ = 0;
};

class Buffs final : public Army {
 public:
  explicit Buffs(Job buffJob) : Army(buffJob), order_(job.shuffled()), buffs_(job.entities) { spawnAll(); }

  void run() override {
    for (const std::uint32_t index : order_) {
      Buff& buff = buffs_[index];
      buff.data = {};
      if (std::optional<Unit>& unit = units[index])
        buff.connection = connect(*unit, 400, [&buff](PeerHit& hit) { amplify(buff.data, hit); });
    }
    removed_ = 0;
    for (const std::uint32_t index : order_) {
      removed_ += buffs_[index].connection.connected() ? 1U : 0U;
      buffs_[index].connection.disconnect();
    }
  }
  double checksum() override { return static_cast<double>(removed_); }

 private:
  struct Buff {
    Vulnerable data;
    boost::signals2::connection connection;
  };

  std::vector<std::uint32_t> order_;
  std::vector<Buff> buffs_;
  std::size_t removed_ = 0;
};

class Spawns final : public Army {
 public:
  Spawns() : Army({.entities = crowd}), transforms_(crowd) {}

  void run() override {
    spawnAll();
    std::ranges::fill(transforms_, Transform{});
    for (std::optional<Unit>& unit : units) unit.reset();
  }
  double checksum() override {
    spawnAll();
    double sum = 0;
    for (std::optional<Unit>& unit : units) sum += unit ? unit->shield.value : 0;
    for (const Transform& transform : transforms_) sum += transform.size;
    return sum;
  }

 private:
  std::vector<Transform> transforms_;
};

}  // namespace

Factory hits(Job job) { return make<Hits>(job); }
Factory unheard(Job job) { return make<Unheard>(job); }
Factory buffs(Job job) { return make<Buffs>(job); }
Factory spawns() { return make<Spawns>(); }

}  // namespace bench::with_signals2
