// An update compares only the fields to which a pointer may lead. So each way to come by one must be noted.

#include <rondel/effects.hpp>

#include "support/support.hpp"

using namespace rondel;
using namespace test;

namespace {

constexpr Keyword<> lend{"lend"};

/// Has no function at all, so only another's pointer can change it.
struct Might {
  double value = 10;

  static void describe(Spec<Might>& spec) {
    spec.name("Might");
    spec.field("value", &Might::value);
  }
};

double* kept = nullptr;

struct Borrower {
  static void onLend(Event<>& /*event*/, Might& might) { kept = &might.value; }

  static void describe(Spec<Borrower>& spec) {
    spec.name("Borrower");
    spec.on<&Borrower::onLend>(lend);
  }
};

/// A `Might` that lends itself, from a hook or from a handler.
template <bool InHook>
struct Lender {
  double value = 10;

  void start(Entity /*self*/) { kept = &value; }
  void onLend(Event<>& /*event*/) { kept = &value; }

  static void describe(Spec<Lender>& spec) {
    spec.name("Might");
    spec.field("value", &Lender::value);
    if (InHook) spec.template onAttach<&Lender::start>();
    if (!InHook) spec.template on<&Lender::onLend>(lend);
  }
};

template <class T>
World worldWith() {
  Registry registry = standardRegistry();
  registry.add<T, Borrower>();
  return World(registry);
}

void doubleMight(Entity hero) { hero.world().spawn(Bonus{.multiply = {{"Might.value", 2}}}).setParent(hero); }

/// `borrow(hero)` must set `kept`. It is tried before the field has a modifier, and after.
template <class T, class Borrow>
void expectSeen(Borrow borrow) {
  for (const bool isEarly : {true, false}) {
    World world = worldWith<T>();
    const Entity hero = world.spawn(T{});
    if (isEarly) borrow(hero);
    doubleMight(hero);
    world.update(0);
    if (!isEarly) borrow(hero);
    *kept += 1;
    world.update(0);
    CHECK(hero.read(&T::value) == 22);
    *kept += 1;
    hero.touch();
    CHECK(hero.read(&T::value) == 24);
  }
}

}  // namespace

TEST_CASE("a stat sees a write through a pointer, however that was come by") {
  const auto sendLend = [](Entity hero) { hero.dispatchEvent(lend); };
  expectSeen<Might>([](Entity hero) { kept = &hero.getComponent<Might>()->value; });
  expectSeen<Might>([](Entity hero) { kept = &hero.ref<Might>()->value; });
  expectSeen<Might>([](Entity hero) { kept = &hero.attachComponent(Might{})->value; });
  expectSeen<Might>([](Entity hero) { hero.world().each<Might>([](Might& might) { kept = &might.value; }); });
  expectSeen<Might>([&](Entity hero) {
    hero.attachComponent(Borrower{});
    sendLend(hero);
  });
  expectSeen<Lender<false>>(sendLend);
  expectSeen<Lender<true>>([](Entity /*hero*/) {});
}

TEST_CASE("the first write through a pointer to a type is seen by the end of its dispatch") {
  World world = worldWith<Might>();
  const Entity hero = world.spawn(Might{});
  doubleMight(hero);
  hero.attachEvent(lend, [](Event<>& event) { event.self().getComponent<Might>()->value += 1; });
  hero.dispatchEvent(lend);
  CHECK(hero.read(&Might::value) == 22);
}

TEST_CASE("health that a pointer empties is one death, whatever comes next") {
  struct Deaf : Tracer {
    void record(const TraceEntry& /*entry*/) override {}
  } tracer;
  World world(standardRegistry());
  const Entity unit = world.spawn(Life{});
  int deaths = 0;
  unit.attachEvent(events::died, [&](Event<Death>&) { ++deaths; });
  Life* life = unit.getComponent<Life>();
  SECTION("the game sends it by name") {
    life->health = 0;
    unit.dispatchEvent("died", Payload{});
  }
  SECTION("the pointer was kept, and the game sends it") {
    unit.dispatchEvent(events::died, {});
    world.update(1);
    deaths = 0;
    life->health = 0;
    unit.dispatchEvent(events::died, {});
  }
  SECTION("the pointer was kept, and the world goes through an image") {
    if (GENERATE(false, true)) world.addTracer(tracer);
    world.update(1);
    life->health = 0;
    world.restore(world.image());
  }
  world.update(1);
  CHECK(deaths == 1);
}
