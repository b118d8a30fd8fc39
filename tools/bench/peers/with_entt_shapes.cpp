// Hits through the handlers of shapes.hpp. Each handler hears every hit, and looks for its components.

#include "peers/entt_army.hpp"
#include "shapes.hpp"

namespace bench::with_entt {
namespace {

struct Hit {
  rondel::Damage damage{.amount = hitAmount};
  bool stopped = false;
};

template <template <int> class Handler>
class ShapedHits final : public Contender {
 public:
  ShapedHits() {
    constexpr Job thousand;
    std::vector<entt::entity> units(thousand.entities);
    registry_.create(units.begin(), units.end());
    tallies_.insert(units.begin(), units.end());
    // EnTT promises no order. As it stands, it calls the last one first.
    give<1>(units);
    give<2>(units);
    give<3>(units);
    give<4>(units);
    targets_ = pick(units, thousand.order());
  }

  void run() override {
    double sum = 0;
    for (const entt::entity target : targets_) {
      Hit hit;
      damaged_.collect([&hit] { return hit.stopped; }, target, hit);
      if (!hit.stopped) sum += hit.damage.amount;
    }
    unstopped_ = sum;
  }
  double checksum() override {
    double sum = unstopped_;
    for (const Tally& tally : tallies_) sum += tally.total;
    return sum;
  }

 private:
  template <int Number>
  using Storage = entt::storage_for_t<Handler<Number>>;

  template <int Number>
  void give(const std::vector<entt::entity>& units) {
    std::get<Number - 1>(storages_).insert(units.begin(), units.end());
    entt::sink(damaged_).template connect<&ShapedHits::onDamaged<Number>>(*this);
  }
  template <int Number>
  void onDamaged(entt::entity unit, Hit& hit) {
    Storage<Number>& storage = std::get<Number - 1>(storages_);
    if (!storage.contains(unit)) return;
    if constexpr (std::is_same_v<Handler<Number>, Parry<Number>>) {
      hit.stopped = storage.get(unit).parries(hit.damage);
    } else if constexpr (std::is_same_v<Handler<Number>, Siphon<Number>>) {
      if (tallies_.contains(unit)) storage.get(unit).onDamaged(hit.damage, tallies_.get(unit));
    } else {
      storage.get(unit).onDamaged(hit.damage);
    }
  }

  entt::registry registry_;
  entt::storage_for_t<Tally>& tallies_ = registry_.storage<Tally>();
  std::tuple<Storage<1>&, Storage<2>&, Storage<3>&, Storage<4>&> storages_{
      registry_.storage<Handler<1>>(), registry_.storage<Handler<2>>(), registry_.storage<Handler<3>>(),
      registry_.storage<Handler<4>>()};
  entt::sigh<void(entt::entity, Hit&)> damaged_;
  std::vector<entt::entity> targets_;
  double unstopped_ = 0;
};

}  // namespace

Factory shapedHits(Shape shape) {
  if (shape == Shape::tiny) return make<ShapedHits<Tiny>>();
  if (shape == Shape::sibling) return make<ShapedHits<Siphon>>();
  return make<ShapedHits<Parry>>();
}

}  // namespace bench::with_entt
