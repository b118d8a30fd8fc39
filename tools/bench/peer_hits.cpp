#include <boost/signals2/dummy_mutex.hpp>
#include <boost/signals2/signal.hpp>
#include <boost/signals2/signal_type.hpp>

#include "hits.hpp"
#include "peer_rules.hpp"

namespace bench {
namespace {

struct Unit {
  rondel::Life life = startLife;
  rondel::Shield shield = startShield;
  rondel::Armor armor = startArmor;
  rondel::SpikedArmor spikes;
  bool hasShield = true;
  bool hasArmor = true;
  bool hasSpikes = true;
  bool dead = false;
};

/// One struct for each entity, with flags and inlined ifs.
class HandWritten : public Contender {
 public:
  explicit HandWritten(HitJob hitJob) : job(hitJob), order(job.order()), units(job.entities) {
    for (std::uint32_t index = 0; index < job.entities; ++index) {
      units[index] = {.spikes = {},
                      .hasShield = job.hasShield(index),
                      .hasArmor = job.hasArmor(index),
                      .hasSpikes = job.hasSpikes(index)};
    }
  }

  [[gnu::always_inline]] void hit(std::uint32_t target, PeerHit& hit) {
    Unit& unit = units[target];
    if (unit.hasShield) absorb(unit.shield, hit);
    if (hit.stopped) return;
    if (unit.hasArmor) soak(unit.armor, hit);
    if (wound(unit.life, hit)) unit.dead = true;
    if (unit.hasSpikes && reflects(hit, target)) hitBack(hit.source, reflection(unit.spikes, hit, target));
  }
  [[gnu::noinline]] void hitBack(std::uint32_t target, PeerHit back) { hit(target, back); }

  void run() override { dealt = sendHits(*this, order, job.reflects, hitAmount); }
  double checksum() override {
    double sum = dealt;
    for (const Unit& unit : units) sum += unit.life.max - unit.life.health;
    return sum;
  }

  HitJob job;
  std::vector<std::uint32_t> order;
  std::vector<Unit> units;
  double dealt = 0;
};

/// A Boost.Signals2 signal for each entity, with no locks. A combiner ends the call at a stop.
class Signals final : public HandWritten {
 public:
  explicit Signals(HitJob hitJob) : HandWritten(hitJob), signals_(job.entities) {
    for (std::uint32_t index = 0; index < job.entities; ++index) {
      Unit& unit = units[index];
      const auto connect = [&](int priority, auto handle) {
        signals_[index].connect(-priority, [handle](PeerHit& hit) {
          handle(hit);
          return hit.stopped;
        });
      };
      if (unit.hasShield) connect(200, [&unit](PeerHit& hit) { absorb(unit.shield, hit); });
      if (unit.hasArmor) connect(100, [&unit](PeerHit& hit) { soak(unit.armor, hit); });
      connect(0, [&unit](PeerHit& hit) { unit.dead = wound(unit.life, hit) || unit.dead; });
      if (!unit.hasSpikes) continue;
      connect(-100, [this, index](PeerHit& hit) {
        if (!reflects(hit, index)) return;
        PeerHit back = reflection(units[index].spikes, hit, index);
        signals_[hit.source](back);
      });
    }
  }

  void hit(std::uint32_t target, PeerHit& hit) { signals_[target](hit); }
  void run() override { dealt = sendHits(*this, order, job.reflects, hitAmount); }

 private:
  struct UntilStopped {
    using result_type = void;
    template <class Slots>
    void operator()(Slots slot, Slots end) const {
      while (slot != end && !*slot) ++slot;
    }
  };
  using Signal =
      boost::signals2::signal_type<bool(PeerHit&), boost::signals2::keywords::combiner_type<UntilStopped>,
                                   boost::signals2::keywords::mutex_type<boost::signals2::dummy_mutex>>::type;

  std::vector<Signal> signals_;
};

}  // namespace

Factory handWrittenHits(HitJob job) { return make<HandWritten>(job); }

Factory signalHits(HitJob job) { return make<Signals>(job); }

}  // namespace bench
