// Hits through the handlers of shapes.hpp, which no `fuse` line names.

#include "shapes.hpp"

#include "peers/peers.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

using namespace rondel;

constexpr Job thousand;

template <template <int> class Handler>
class ShapedHits final : public InWorld {
 public:
  explicit ShapedHits(bool listens) : InWorld(registry()), listens_(listens) {
    const Prefab unit(world.registry(), "unit",
                      {{Tally{}}, {Handler<1>{}}, {Handler<2>{}}, {Handler<3>{}}, {Handler<4>{}}});
    std::vector<Handle> units(thousand.entities);
    for (Handle& handle : units) {
      handle = world.spawn(unit);
      if (!listens) continue;
      world.entity(handle).attachEvent(events::damaged, [this](const Damage& hit) { heard_ += hit.amount; },
                                       {.priority = -1000});
    }
    targets_ = pick(units, thousand.order());
  }

  void run() override {
    double sum = 0;
    for (const Handle target : targets_) {
      Damage hit{.amount = hitAmount};
      if (!world.entity(target).dispatchEvent(events::damaged, hit).stopped()) sum += hit.amount;
    }
    unstopped_ = sum;
  }
  double checksum() override {
    double sum = listens_ ? heard_ : unstopped_;
    world.each<const Tally>([&](const Tally& tally) { sum += tally.total; });
    return sum;
  }

 private:
  static Registry registry() {
    Registry registry;
    registry.add<Tally, Handler<1>, Handler<2>, Handler<3>, Handler<4>>();
    return registry;
  }

  bool listens_;
  std::vector<Handle> targets_;
  /// The amounts of the hits that nothing stopped, as the sender and as the listeners add them up.
  double unstopped_ = 0;
  double heard_ = 0;
};

template <template <int> class Handler>
void addShape(Workloads& workloads, const std::string& name, Shape shape) {
  const Factory unheard = make<ShapedHits<Handler>>(false);
  workloads.push_back({name + ", 1k", thousand.visits(), unheard, {faster("EnTT", 0, with_entt::shapedHits(shape))}});
  workloads.push_back({"a listener on each, " + name,
                       thousand.visits(),
                       make<ShapedHits<Handler>>(true),
                       {within("no listener", 0, unheard)}});
}

}  // namespace

void addShapes(Workloads& workloads) {
  addShape<Tiny>(workloads, "four handlers that are tiny and const", Shape::tiny);
  addShape<Siphon>(workloads, "four handlers that take a sibling", Shape::sibling);
  addShape<Parry>(workloads, "four handlers that may stop", Shape::stopping);
}

}  // namespace bench
