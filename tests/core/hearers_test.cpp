// A keyword's hearers are made when it is first needed. Whatever needs it first must find them all.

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

/// A unit that has worn three earrings and kept two, of which the younger has the lower slot.
struct Jewelled {
  Jewelled() {
    const Entity lost = wear("x");
    older = wear("a");
    lost.destroy();
    wear("b");
  }

  static Registry withEarrings() {
    Registry registry;
    registry.add<Earring>();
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
