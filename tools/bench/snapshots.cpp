#include <cstring>

#include "worlds.hpp"

namespace bench {
namespace {

using namespace rondel;

class Snapshots final : public InWorld {
 public:
  explicit Snapshots(bool restores) : restores_(restores) {
    for (std::size_t made = 0; made < crowd; ++made) world.spawn(Life{}, Shield{}, Armor{}, Transform{});
    world.save(snapshot_);
  }

  void run() override { restores_ ? world.restore(snapshot_) : world.save(snapshot_); }
  double checksum() override { return static_cast<double>(world.size()); }

 private:
  bool restores_;
  Snapshot snapshot_;
};

class PlainCopy final : public Contender {
 public:
  void run() override { std::memcpy(to_.data(), from_.data(), from_.size()); }
  double checksum() override { return to_.back(); }

 private:
  std::vector<char> from_ =
      std::vector<char>(crowd * (sizeof(Life) + sizeof(Shield) + sizeof(Armor) + sizeof(Transform)), 1);
  std::vector<char> to_ = from_;
};

/// A tooltip's question: each hit is tried, and undone.
class PreviewedHits final : public Hits {
 public:
  using Hits::Hits;

  void run() override {
    dealt = 0;
    for (const Handle target : volleys.next()) {
      dealt += world.preview([&] {
        Damage hit{.amount = hitAmount, .source = units[Job::attacker]};
        world.entity(target).dispatchEvent(events::damaged, hit);
        return hit.dealt;
      });
    }
  }
};

}  // namespace

void addSnapshots(Workloads& workloads) {
  for (const std::uint32_t entities : {1000U, 1'000'000U}) {
    const Job job{.entities = entities, .components = Components::own};
    workloads.push_back({std::string("a previewed hit, own four, ") + (entities == 1000 ? "1k" : "1M"),
                         job.alive(),
                         make<PreviewedHits>(job),
                         {withinOther("the hit", 8, make<Hits>(job))}});
  }
  for (const bool restores : {false, true}) {
    workloads.push_back({restores ? "restore, 100k" : "snapshot, 100k",
                         crowd,
                         make<Snapshots>(restores),
                         {withinOther("memcpy of the data", 2, make<PlainCopy>())}});
  }
}

}  // namespace bench
