#include <rondel/compare.hpp>
#include <rondel/rollback.hpp>

#include "support/support.hpp"

using namespace rondel;
using test::errorOf;
using test::expectParts;
using test::Strings;

namespace {

struct Tag {
  static void describe(Spec<Tag>& spec) {
    spec.name("Tag");
    spec.local();
  }
};

/// Each input is a hit on the hero, or if it is negative, the armor of a guard to spawn.
struct Duel {
  explicit Duel(const RollbackOptions& options = {})
      : match(world, [this](World& /*world*/, std::span<const int> inputs) { step(inputs); }, options) {}

  void step(std::span<const int> inputs) {
    played.push_back(std::to_string(inputs[0]) + ' ' + std::to_string(inputs[1]));
    for (const int input : inputs) {
      if (input > 0) hero.dispatchEvent(events::damaged, {.amount = 1.0 * input});
      if (input < 0) world.spawn(Armor{-1.0 * input});
    }
    if (meanwhile) meanwhile();
    world.update(1);
  }
  void give(int frame, int first, int second) {
    match.give(0, frame, first);
    match.give(1, frame, second);
  }
  void logHits(CueOptions options = {}) {
    const auto log = [this](const Cue<Damage>& hit) {
      told.push_back((hit.cancelled ? "not " : "") + Value(hit->dealt).str() + " at " + std::to_string(hit.frame));
    };
    match.cue(events::damaged, log, options);
  }
  static Registry registry() {
    Registry all = test::standardRegistry();
    all.add<Tag>();
    return all;
  }

  World world{registry()};
  Entity hero = world.spawn(Life{}, DestroyOnDeath{});
  Rollback<int> match;
  std::function<void()> meanwhile;
  Strings played;
  Strings told;
};

}  // namespace

TEST_CASE_METHOD(Duel, "rollback: it guesses the last input, and goes back just to the first wrong frame") {
  give(0, 1, 2);
  match.give(0, 2, 3);
  for (int frame = 0; frame < 4; ++frame) match.advance();
  CHECK(std::exchange(played, {}) == Strings{"1 2", "1 2", "3 2", "3 2"});
  CHECK(match.confirmed() == 1);

  give(1, 1, 2);
  CHECK(match.confirmed() == 2);
  match.give(1, 2, 0);
  CHECK(match.confirmed() == 2);
  match.catchUp();
  CHECK(std::exchange(played, {}) == Strings{"3 0", "3 0"});
  CHECK(match.confirmed() == 3);
  CHECK(match.frame() == 4);
  CHECK(hero.read(&Life::health) == 88);
  match.catchUp();
  CHECK(played.empty());
}

TEST_CASE_METHOD(Duel, "rollback: a bad input or call is an error that changes nothing") {
  give(0, 1, 2);
  give(0, 1, 2);
  expectParts(errorOf([&] { match.give(1, 0, 3); }), {"player 1", "another input", "frame 0"});
  expectParts(errorOf([&] { match.give(2, 0, 3); }), {"no player 2"});
  expectParts(errorOf([&] { match.give(0, -1, 3); }), {"no frame -1"});
  expectParts(errorOf([&] { match.give(0, 2'000'000'000, 3); }), {"too far ahead"});
  expectParts(errorOf([&] { static_cast<void>(match.hash(0)); }), {"not confirmed"});
  expectParts(errorOf([] { Duel({.players = 0}); }), {"players must be from 1"});
  meanwhile = [&] { match.advance(); };
  expectParts(errorOf([&] { match.advance(); }), {"cannot call advance"});
  meanwhile = {};
  CHECK(match.advance());
  CHECK(hero.read(&Life::health) == 97);
  CHECK(match.input(1, 0) == 2);
  CHECK(!match.input(1, 1));
}

TEST_CASE("rollback: with a window of 0 it waits for every input") {
  Duel duel({.window = 0});
  duel.match.give(0, 0, 1);
  CHECK(!duel.match.advance());
  duel.match.give(1, 0, 1);
  CHECK(duel.match.advance());
}

TEST_CASE("rollback: it keeps the hashes and states of its history, and can be played again from its start") {
  Duel duel({.window = 2, .history = 3});
  std::vector<std::uint64_t> hashes;
  for (int frame = 0; frame < 20; ++frame) {
    duel.give(frame, frame % 3, -frame);
    duel.match.advance();
    hashes.push_back(duel.world.hash());
  }
  while (duel.match.advance()) continue;
  for (const int frame : {17, 18, 19}) CHECK(duel.match.hash(frame) == hashes.at(static_cast<std::size_t>(frame)));
  expectParts(errorOf([&] { static_cast<void>(duel.match.hash(16)); }), {"no longer kept", "3 frames"});

  Duel again;
  again.hero.destroy();
  again.world.restore(duel.match.start());
  for (int frame = 0; frame < 18; ++frame)
    again.step(std::array{duel.match.input(0, frame).value_or(0), duel.match.input(1, frame).value_or(0)});
  World past(Duel::registry());
  past.restore(duel.match.snapshot(17));
  CHECK(compareWorlds(past, again.world).empty());
}

TEST_CASE_METHOD(Duel, "rollback: an event is told once, and taken back if it did not happen") {
  logHits();
  give(0, 5, 5);
  match.advance();
  match.advance();
  CHECK(std::exchange(told, {}) == Strings{"5 at 0", "5 at 0", "5 at 1", "5 at 1"});
  give(1, 7, 5);
  match.catchUp();
  CHECK(told == Strings{"not 5 at 1", "7 at 1"});
}

TEST_CASE_METHOD(Duel, "rollback: a cue that waits is told only of what is confirmed") {
  logHits({.waits = true});
  give(0, 5, 0);
  match.advance();
  match.advance();
  CHECK(std::exchange(told, {}) == Strings{"5 at 0"});
  give(1, 7, 0);
  match.catchUp();
  match.advance();
  CHECK(told == Strings{"7 at 1"});
}

TEST_CASE_METHOD(Duel, "rollback: a cue hears of what is stopped or destroys its subject, and not of previews") {
  const auto log = [this](const Cue<>& cue) {
    told.push_back(std::string(cue.stopped ? "stopped" : "ran") + (cue.subject == hero ? " on the hero" : ""));
  };
  match.cue("damaged", log);
  match.cue("ping", log);
  hero.attachComponent(Invulnerable{});
  hero.attachEvent("ping", [](Event<>& ping) { ping.self().destroy(); });
  meanwhile = [&] {
    world.preview([&] { hero.dispatchEvent(events::damaged, {.amount = 1}); });
    hero.dispatchEvent("ping");
  };
  give(0, 5, 0);
  match.advance();
  CHECK(told == Strings{"stopped on the hero", "ran on the hero"});
}

TEST_CASE_METHOD(Duel, "rollback: a view never takes a handle that is issued again for its old entity") {
  bool tags = false;
  match.onTurnover([&](const Turnover& turnover) {
    told.push_back(std::to_string(turnover.went.size()) + " went");
    for (const Entity entity : turnover.came) {
      told.push_back(Value(entity.read(&Armor::reduction)).str() + " came");
      if (tags) entity.attachComponent(Tag{});
    }
  });
  match.catchUp();
  CHECK(std::exchange(told, {}) == Strings{"0 went", "0 came"});
  Strings expected;
  int second = 1;
  SECTION("the same spawn again is no news") {}
  SECTION("another with its handle is") {
    second = -4;
    expected = {"1 went", "4 came", "3 came"};
  }
  SECTION("so is the same one, if it has lost what the view gave it") {
    tags = true;
    expected = {"1 went", "3 came"};
  }
  match.give(1, 0, -3);
  match.advance();
  CHECK(std::exchange(told, {}) == Strings{"0 went", "3 came"});
  match.give(0, 0, second);
  match.catchUp();
  CHECK(told == expected);
}

TEST_CASE_METHOD(Duel, "rollback: after a step or a cue has thrown, it goes on with nothing lost or told twice") {
  logHits();
  int failures = 0;
  match.cue(events::damaged, [&](const Cue<Damage>& hit) {
    if (hit->amount == 7 && failures++ == 0) throw Error("in a cue");
  });
  for (int frame = 0; frame < 3; ++frame) match.advance();
  give(0, 7, 0);
  meanwhile = [&] {
    if (world.time() == 1) throw Error("in the step");
  };
  CHECK(errorOf([&] { match.catchUp(); }) == "in the step");
  CHECK(hero.read(&Life::health) == 93);
  meanwhile = {};
  CHECK(errorOf([&] { match.catchUp(); }) == "in a cue");
  match.catchUp();
  CHECK(hero.read(&Life::health) == 79);
  CHECK(told == Strings{"7 at 0", "7 at 1", "7 at 2"});
}

TEST_CASE("rollback: a self-check names the first field that depends on what is outside the world") {
  Duel duel({.selfCheck = true});
  duel.logHits();
  duel.give(0, 5, 0);
  duel.match.advance();
  CHECK(duel.told == Strings{"5 at 0"});
  duel.meanwhile = [&, outside = 0]() mutable { duel.hero.write("Life", "health", ++outside); };
  expectParts(errorOf([&] { duel.match.advance(); }), {"frame 1", "Life.health is 1 in one and 2 in the other"});
  CHECK(duel.hero.read(&Life::health) == 95);
}

TEST_CASE("rollback: a preview in the step has the same dice, whatever the game has previewed between frames") {
  const auto rolled = [](bool previewsBetween) {
    Duel duel;
    const auto roll = [&] { return duel.world.preview([&] { return duel.world.random().below(1'000'000); }); };
    std::uint32_t inStep = 0;
    duel.meanwhile = [&] { inStep = roll(); };
    if (previewsBetween) roll();
    duel.match.advance();
    return inStep;
  };
  CHECK(rolled(true) == rolled(false));
}

TEST_CASE("rollback: an input may be a bool, and a match may outlive its world") {
  std::optional<World> world(test::standardRegistry());
  int pressed = 0;
  Rollback<bool> match(*world, [&](World& /*world*/, std::span<const bool> keys) { pressed += keys[0] ? 1 : 0; },
                       {.players = 1});
  match.cue(events::died, [](const Cue<Death>& /*cue*/) {});
  match.give(0, 0, true);
  match.advance();
  world.reset();
  CHECK(pressed == 1);
}
