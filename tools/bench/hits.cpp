// Single hits through components in C++, with and without listeners.

#include <rondel/family.hpp>

#include "peers/peers.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

using namespace rondel;

class HitsInOneCall final : public Hits {
 public:
  using Hits::Hits;

  void run() override {
    double sum = 0;
    world.dispatchEvent(volleys.next(), events::damaged, {.amount = hitAmount, .source = units[Job::attacker]},
                        [&sum](Entity, const Damage& hit, Outcome) { sum += hit.dealt; });
    dealt = sum;
  }
};

enum class Listening : std::uint8_t { onEach, oneForAll, toAnotherKeyword };

/// Hits with a health bar that hears of each after the components have.
class HeardHits final : public Hits {
 public:
  HeardHits(Job hitJob, Listening how) : Hits(hitJob) {
    const auto bar = [this](const Damage& hit) { shown_ += hit.dealt; };
    if (how == Listening::oneForAll)
      world.worldEntity().attachEvent(events::damaged, bar, {.priority = -1000, .of = Scope::any});
    for (const Handle unit : units) {
      if (how == Listening::onEach) world.entity(unit).attachEvent(events::damaged, bar, {.priority = -1000});
      if (how == Listening::toAnotherKeyword)
        world.entity(unit).attachEvent(events::healed, [this](const Healing& healing) { shown_ -= healing.amount; });
    }
    hearsHits_ = how != Listening::toAnotherKeyword;
  }

  double checksum() override { return Hits::checksum() + (hearsHits_ ? shown_ - wounds() : shown_); }

 private:
  double shown_ = 0;
  bool hearsHits_ = false;
};

class Unheard final : public Army {
 public:
  explicit Unheard(Job unheardJob) : Army(unheardJob), targets_(pick(units, job.order())) {}

  void run() override {
    std::size_t unstopped = 0;
    for (const Handle target : targets_) {
      Aid aid;
      unstopped += world.entity(target).dispatchEvent(events::heal, aid).stopped() ? 0U : 1U;
    }
    unstopped_ = unstopped;
  }
  double checksum() override { return static_cast<double>(unstopped_); }

 private:
  std::vector<Handle> targets_;
  std::size_t unstopped_ = 0;
};

struct Targets {
  double byHand = 0;
  double entt = 0;
  double signals2 = 0;
};

template <class Rondel = Hits>
Workload hits(std::string name, Job job, Targets targets = {}) {
  return {
      std::move(name),
      job.alive(),
      make<Rondel>(job),
      {within("hand-written", targets.byHand, by_hand::hits(job)), faster("EnTT", targets.entt, with_entt::hits(job)),
       faster("Signals2", targets.signals2, with_signals2::hits(job))}};
}

void addOwnHits(Workloads& workloads) {
  const auto add = [&](const std::string& name, Job job, double target) {
    workloads.push_back(
        {"own four" + name, job.alive(), make<Hits>(job), {faster("EnTT", target, with_entt::hits(job))}});
  };
  constexpr Components fused = Components::ownFused;
  add(", 1k", {.components = Components::own}, 1.25);
  add(", 1M", {.entities = 1'000'000, .components = Components::own}, 1.25);
  add(", 8 mixes", {.mixed = true, .components = Components::own}, 0);
  workloads.push_back({"own four, with all 200 handlers in use",
                       Job{}.alive(),
                       make<Hits>(Job{.components = Components::own, .allInUse = true}),
                       {within("only those four", 0, make<Hits>(Job{.components = Components::own}))}});
  add(" fused, 1k", {.components = fused}, 1.6);
  add(" fused, 8 mixes", {.mixed = true, .components = fused}, 1.6);
  add(" fused, an unfused one between", {.components = fused, .unfused = true}, 1.6);
  add(" fused, 1M", {.entities = 1'000'000, .components = fused}, 2);
  add(" fused, 1M, an unfused one between", {.entities = 1'000'000, .components = fused, .unfused = true}, 2);
}

void addHeardHits(Workloads& workloads) {
  const auto add = [&](const std::string& name, Job job, Listening how, double target) {
    workloads.push_back(
        {name, job.alive(), make<HeardHits>(job, how), {within("no listener", target, make<Hits>(job))}});
  };
  constexpr Job own{.components = Components::own};
  add("a listener on each, own four", own, Listening::onEach, 1.5);
  add("a listener on each, own four, 1M", {.entities = 1'000'000, .components = Components::own}, Listening::onEach,
      1.5);
  add("a listener on each, standard four", {}, Listening::onEach, 1.5);
  add("one listener for all, own four", own, Listening::oneForAll, 1.5);
  add("one listener for all, standard four", {}, Listening::oneForAll, 1.5);
  add("a listener on each for another keyword", {}, Listening::toAnotherKeyword, 1.05);
}

}  // namespace

void addHits(Workloads& workloads) {
  addOwnHits(workloads);
  addHeardHits(workloads);
  constexpr Job thousand;
  constexpr Job million{.entities = 1'000'000};
  workloads.push_back(hits("hit, 1k entities", thousand, {2.5, 2, 10}));
  workloads.push_back(hits("hit, 8 mixes", {.mixed = true}, {1.5, 1.8, 6}));
  workloads.push_back(hits("hit that reflects", {.sourcesVary = true}));
  workloads.push_back(hits("hit, 100k entities", {.entities = 100'000}));
  workloads.push_back(
      hits("hit, 100k in 8 mixes, half destroyed", {.entities = 100'000, .mixed = true, .fragmented = true}));
  workloads.push_back(hits("hit, 1M entities", million, {3, 2, 5}));
  workloads.push_back(hits<HitsInOneCall>("hit, 1M, many targets in one call", million, {1.5, 4, 10}));
  workloads.push_back(
      {"keyword that nobody listens to, 1k",
       thousand.visits(),
       make<Unheard>(thousand),
       {faster("EnTT", 1.5, with_entt::unheard(thousand)), faster("Signals2", 12, with_signals2::unheard(thousand))}});
}

}  // namespace bench
