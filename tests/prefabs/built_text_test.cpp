// Text that rules join.

#include <rondel/mirror.hpp>
#include <rondel/tools.hpp>

#include "support/files.hpp"

using namespace rondel;
using namespace test;

namespace {

struct Diary {
  Library library = loadRules(R"(
event note { words = '' }
component Diary {
  line = ''
  lines: texts
  counts = {none: 0}
  on damaged {
    line = 'hit for ' + event.amount
    lines += [line + '!']
    counts[line] = lookup(counts, line, 0) + 1
    queue(self, 'note', {words: 'after ' + line})
  }
  on note { lines += [event.words] }
})",
                              R"({"prefabs": {"scribe": {"components": {"Diary": {}, "Life": {}}}}})");
  World world{library.registry()};
  Entity scribe = world.spawn(library.prefab("scribe"));
};

std::string writtenAs(const std::string& expression) {
  World world(loadRules("component A { text = ''; on spawned { text = " + expression + " } }",
                        R"({"prefabs": {"a": {"components": {"A": {}}}}})")
                  .registry());
  return world.spawn(world.prefab("a")).read("A", "text").as<std::string>();
}

}  // namespace

TEST_CASE("text: numbers are written with up to 15 digits") {
  CHECK(writtenAs("'' + (0.1 + 0.2) + ' ' + 1 / 3 + ' ' + -0 + ' ' + 1e15 + ' ' + 123456789012") ==
        "0.3 0.333333333333333 0 1e+15 123456789012");
  CHECK(writtenAs(R"(1 + 2 + "'" + 1 + 2 + '"\n')") == "3'12\"\n");
}

TEST_CASE("text: built text equals the same text written out, wherever it is used") {
  CHECK(writtenAs("'a' + 'b' == 'ab' && 'a' + 1 in ['a1'] && indexOf(['x', 'a' + 1], 'a1') == 1 && "
                  "[t for t in ['b' + 1, 'a' + 2] by t] == ['a2', 'b1'] ? 'yes' : 'no'") == "yes");
}

TEST_CASE("text: growth without end meets the limit") {
  expectParts(errorOf<RuleError>([] { writtenAs("'a'; while true { text += text }"); }), {"limit", "1000000"});
}

TEST_CASE_METHOD(Diary, "text: it outlives its rule in fields, lists, keys and queued events") {
  for (const double amount : {1.5, 2.0, 1.5}) scribe.dispatchEvent(events::damaged, {.amount = amount});
  CHECK(scribe.read("Diary", "line") == "hit for 1.5");
  CHECK(scribe.read("Diary", "lines").items().at(2) == "hit for 2!");
  CHECK(scribe.read("Diary", "lines").items().at(3) == "after hit for 2");
  CHECK(scribe.read("Diary", "counts") == Value::Map{{"hit for 1.5", 2}, {"hit for 2", 1}, {"none", 0}});
}

TEST_CASE_METHOD(Diary, "text: it goes through previews, snapshots, saves, copies, packets and recordings") {
  Recorder recorder(world);
  scribe.dispatchEvent(events::damaged, {.amount = 7});
  const std::uint64_t hash = world.hash();
  CHECK(replay(parseScenario(standardRegistry(), recorder.str(), "recording.json")).hash == hash);

  CHECK(world.preview([&] {
    scribe.dispatchEvent(events::damaged, {.amount = 8});
    return scribe.read("Diary", "line");
  }) == "hit for 8");
  CHECK(world.hash() == hash);

  World client(library.registry());
  Mirror(client).apply(Publisher(world).packet());
  CHECK(client.hash() == hash);

  World loaded(library.registry());
  parseWorld(loaded, formatWorld(world), "a.save.json");
  CHECK(loaded.hash() == hash);

  Snapshot snapshot;
  world.save(snapshot);
  const Entity twin = loaded.copy(scribe);
  scribe.destroy();
  CHECK(twin.read("Diary", "line") == "hit for 7");
  world.restore(snapshot);
  CHECK(world.hash() == hash);
  CHECK(scribe.read("Diary", "lines") == Value::List{"hit for 7!", "after hit for 7"});
}
