#include "peers/peers.hpp"
#include "peers/rules.hpp"

namespace bench::by_hand {
namespace {

using namespace rondel;

struct Unit {
  Life life = startLife;
  Shield shield = startShield;
  Armor armor = startArmor;
  SpikedArmor spikes{};
  bool hasShield = true;
  bool hasArmor = true;
  bool hasSpikes = true;
  bool dead = false;
};

class Hits final : public Contender {
 public:
  explicit Hits(Job job) : job_(job), volleys_(job, job.volleys()), units_(job.entities) {
    for (std::uint32_t index = 0; index < job.entities; ++index) {
      units_[index] = {
          .hasShield = job.hasShield(index), .hasArmor = job.hasArmor(index), .hasSpikes = job.hasSpikes(index)};
    }
  }

  RONDEL_INLINE void hit(std::uint32_t target, PeerHit& hit) {
    Unit& unit = units_[target];
    take(unit, hit);
    if (!unit.hasSpikes || !reflects(hit, target)) return;
    PeerHit back = reflection(unit.spikes, hit, target);
    take(units_[hit.source], back);
  }
  RONDEL_INLINE static void take(Unit& unit, PeerHit& hit) {
    if (unit.hasShield) absorb(unit.shield, hit);
    if (hit.stopped) return;
    if (unit.hasArmor) soak(unit.armor, hit);
    if (wound(unit.life, hit)) unit.dead = true;
  }

  void prepare() override {
    for (Unit& unit : units_) unit.shield = startShield;
  }
  void run() override { dealt_ = sendHits(*this, volleys_.next(), job_.sourcesVary); }
  double checksum() override {
    double sum = dealt_;
    for (const Unit& unit : units_) sum += unit.life.max - unit.life.health;
    return sum;
  }

 private:
  Job job_;
  Volleys<std::uint32_t> volleys_;
  std::vector<Unit> units_;
  double dealt_ = 0;
};

/// A pool with a free list, and handles with generations.
class Spawns final : public Contender {
 public:
  void run() override {
    spawnAll();
    for (const Handle handle : handles_) {
      Record& record = records_[handle.slot];
      if (record.generation != handle.generation) continue;
      ++record.generation;
      free_.push_back(handle.slot);
    }
  }
  double checksum() override {
    spawnAll();
    double sum = 0;
    for (const Handle handle : handles_) {
      sum += records_[handle.slot].unit.shield.value + records_[handle.slot].transform.size;
      free_.push_back(handle.slot);
    }
    return sum;
  }

 private:
  struct Record {
    Unit unit;
    Transform transform;
    std::uint32_t generation = 1;
  };

  void spawnAll() {
    for (Handle& handle : handles_) {
      if (free_.empty()) {
        free_.push_back(static_cast<std::uint32_t>(records_.size()));
        records_.emplace_back();
      }
      Record& record = records_[free_.back()];
      record.unit = prefab_.unit;
      record.transform = prefab_.transform;
      handle = {free_.back(), record.generation};
      free_.pop_back();
    }
  }

  Record prefab_;
  std::vector<Record> records_;
  std::vector<std::uint32_t> free_;
  std::vector<Handle> handles_ = std::vector<Handle>(crowd);
};

double total(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

// With `__restrict` and a count that is known, these loops are vectorised at -O2.

class RegenerationArrays final : public Contender {
 public:
  void run() override { regenerate(health_.data(), max_.data(), rate_.data()); }
  double checksum() override { return total(health_); }

 private:
  RONDEL_NOINLINE static void regenerate(double* __restrict health, const double* __restrict max,
                                         const double* __restrict rate) {
    for (std::size_t index = 0; index < crowd; ++index) {
      const double restored = lesser(health[index] + countedAmount(rate[index] * dt), max[index]);
      health[index] = health[index] > 0 ? restored : health[index];
    }
  }

  std::vector<double> health_ = std::vector(crowd, wounded.health);
  std::vector<double> max_ = std::vector(crowd, wounded.max);
  std::vector<double> rate_ = std::vector(crowd, 1.0);
};

class MotionArrays final : public Contender {
 public:
  void run() override {
    move(x_.data(), vx_.data(), ax_.data());
    move(y_.data(), vy_.data(), ay_.data());
  }
  double checksum() override { return total(x_) + total(y_); }

 private:
  RONDEL_NOINLINE static void move(double* __restrict position, double* __restrict velocity,
                                   double* __restrict acceleration) {
    for (std::size_t index = 0; index < crowd; ++index) {
      velocity[index] += acceleration[index] * dt;
      position[index] += velocity[index] * dt;
      acceleration[index] = 0;
    }
  }

  std::vector<double> x_ = std::vector(crowd, 0.0);
  std::vector<double> y_ = x_;
  std::vector<double> vx_ = std::vector(crowd, startMotion.vx);
  std::vector<double> vy_ = std::vector(crowd, startMotion.vy);
  std::vector<double> ax_ = std::vector(crowd, startMotion.ax);
  std::vector<double> ay_ = std::vector(crowd, startMotion.ay);
};

}  // namespace

Factory hits(Job job) { return make<Hits>(job); }
Factory spawns() { return make<Spawns>(); }
Factory regeneration() { return make<RegenerationArrays>(); }
Factory motion() { return make<MotionArrays>(); }

}  // namespace bench::by_hand
