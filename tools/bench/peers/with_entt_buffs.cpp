// A file of its own: beside so many types, g++ would inline less of the other contenders.

#include "own_components.hpp"
#include "peers/entt_army.hpp"

namespace bench::with_entt {
namespace {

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

}  // namespace

Factory changingBuffs() { return make<ChangingBuffs>(); }
Factory hitsAfterChanges() { return make<HitsAfterChanges>(); }

}  // namespace bench::with_entt
