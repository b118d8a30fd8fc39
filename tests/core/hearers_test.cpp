// When hearers are made, and how their keyword's handlers are laid out, is no state. So neither may ever show.

#include <rondel/effects.hpp>
#include <rondel/family.hpp>

#include "support/support.hpp"

using namespace rondel;
using namespace test;

namespace {

struct Peal {
  std::string heardBy;

  static void describe(Spec<Peal>& spec) {
    spec.name("Peal");
    spec.field("heardBy", &Peal::heardBy);
  }
};

constexpr Keyword<Peal> peal{"peal"};

struct Earring {
  std::string name;
  int peals = 0;

  void onPeal(Peal& heard) {
    heard.heardBy += name;
    ++peals;
  }

  static void describe(Spec<Earring>& spec) {
    spec.name("Earring");
    spec.field("name", &Earring::name);
    spec.field("peals", &Earring::peals);
    spec.on<&Earring::onPeal>(peal, {.of = Scope::parent});
  }
};

/// Signs the peal at a priority of its own.
template <char Letter, int Priority>
struct Bell {
  static void onPeal(Peal& heard) { heard.heardBy += Letter; }

  static void describe(Spec<Bell>& spec) {
    spec.name(std::string("Bell") + Letter);
    spec.template on<&Bell::onPeal>(peal, {.priority = Priority});
  }
};

struct Weight {
  double grams = 10;

  static void describe(Spec<Weight>& spec) {
    spec.name("Weight");
    spec.field("grams", &Weight::grams);
  }
};

/// A unit that has worn three earrings and kept two, of which the younger has the lower slot.
struct Jewelled {
  Jewelled() {
    const Entity lost = wear("x");
    older = wear("a");
    lost.destroy();
    wear("b");
  }

  static Registry withEarrings() {
    Registry registry = standardRegistry();
    registry.add<Earring, Weight, Bell<'H', 20>, Bell<'M', 10>, Bell<'L', -10>>();
    return registry;
  }
  Entity wear(const char* name) {
    const Entity earring = world.spawn(Earring{name});
    earring.setParent(unit);
    return earring;
  }
  [[nodiscard]] std::string whoHears() const {
    Peal sent;
    unit.dispatchEvent(peal, sent);
    return sent.heardBy;
  }

  World world{withEarrings()};
  Entity unit = world.spawn();
  Entity older;
};

}  // namespace

TEST_CASE_METHOD(Jewelled, "whatever first needs a keyword finds all who hear it") {
  SECTION("a dispatch") { CHECK(whoHears() == "ab"); }
  SECTION("its list") { CHECK(unit.getEventList(peal).size() == 2); }
  SECTION("a broadcast") {
    world.broadcast(peal, Peal{});
    CHECK(older.read(&Earring::peals) == 1);
  }
  SECTION("a dispatch after a restore") {
    const Snapshot before = world.save();
    older.destroy();
    world.restore(before);
    CHECK(whoHears() == "ab");
  }
  SECTION("a dispatch in a preview that has changed them") {
    world.preview([&] {
      older.destroy();
      wear("y");
      CHECK(whoHears() == "by");
    });
  }
  wear("c");
  CHECK(whoHears() == "abc");
}

TEST_CASE_METHOD(Jewelled, "hearers keep their turn when a dispatch inside theirs brings a new handler into use") {
  unit.attachComponent(Bell<'M', 10>{});
  unit.attachComponent(Bell<'L', -10>{});
  std::string inner;
  bool isOuter = true;
  const auto ringAgain = [&](Peal& /*heard*/) {
    if (!std::exchange(isOuter, false)) return;
    unit.attachComponent(Bell<'H', 20>{});
    inner = whoHears();
  };
  unit.attachEvent(peal, ringAgain, {.priority = 30});
  CHECK(whoHears() == "MabL");
  CHECK(inner == "HMabL");
}

TEST_CASE_METHOD(Jewelled, "a move shows stats a write through a pointer, whether or not a keyword was ever sent") {
  if (GENERATE(false, true)) CHECK(whoHears() == "ab");
  older.attachComponent(Weight{});
  older.attachComponent(Bonus{.multiply = {{"Weight.grams", 2}}, .of = Scope::self});
  const Entity heir = world.spawn();
  older.getComponent<Weight>()->grams += 10;
  older.setParent(heir);
  CHECK(older.read(&Weight::grams) == 40);
}
