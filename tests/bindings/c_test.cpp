// The C interface, called from C++ so that a callback can throw.

#include <cmath>
#include <thread>

#include "bindings/c_game.hpp"

using namespace test;

namespace {

TEST_CASE("C: a dispatch leaves its results in the arguments, and says who stopped it") {
  const Game game;
  std::array<RondelArgument, 4> hit{{{game.amount, rondelNumber(30)},
                                     {game.find(rondelFindParameter, "damaged.dealt"), rondelNull()},
                                     {game.find(rondelFindParameter, "damaged.element"), rondelText("fire")},
                                     {game.find(rondelFindParameter, "damaged.critical"), rondelNull()}}};
  const char* stoppedBy = "";
  MUST(rondelDispatch(game.world, game.knight, game.damaged, hit.data(), hit.size(), &stoppedBy));
  CHECK(hit[0].value.as.number == 23);
  CHECK(hit[1].value.as.number == 23);
  CHECK(hit[2].value.as.text == std::string("fire"));
  CHECK(hit[3].value.kind == RONDEL_FLAG);
  CHECK(stoppedBy == nullptr);
  CHECK(game.health(game.knight) == 77);

  const RondelEntity pedlar = game.spawn("pedlar");
  const RondelKeyword shout = game.find(rondelFindKeyword, "shout");
  std::array<RondelArgument, 2> cry{{{game.find(rondelFindParameter, "shout.loudness"), rondelNumber(4)},
                                     {game.find(rondelFindParameter, "shout.words"), rondelNull()}}};
  MUST(rondelDispatch(game.world, pedlar, shout, cry.data(), cry.size(), nullptr));
  CHECK(cry[0].value.as.number == 8);
  CHECK(cry[1].value.as.text == std::string("hey"));
  MUST(rondelAttach(game.world, pedlar, game.find(rondelFindComponent, "Deaf"), nullptr, 0, INFINITY));
  MUST(rondelDispatch(game.world, pedlar, shout, nullptr, 0, &stoppedBy));
  CHECK(stoppedBy == std::string("Deaf"));
}

TEST_CASE("C: every kind of value is written and read back") {
  const Game game;
  const RondelEntity pedlar = game.spawn("pedlar");
  const auto write = [&](const char* name, RondelValue value) {
    return rondelWrite(game.world, pedlar, game.field(name), value);
  };
  const std::array items{rondelText("灯"), rondelNumber(9)};
  MUST(write("Bag.label", rondelText("größe")) && write("Bag.open", rondelFlag(true)));
  MUST(write("Bag.coins", {RONDEL_LIST, 1, {.items = &items[1]}}) &&
       write("Bag.prices", {RONDEL_MAP, 1, {.items = items.data()}}));
  CHECK(game.read(pedlar, "Bag.label").as.text == std::string("größe"));
  CHECK(game.read(pedlar, "Bag.open").as.flag);
  const RondelValue coins = game.read(pedlar, "Bag.coins");
  CHECK((coins.kind == RONDEL_LIST && coins.count == 1 && coins.as.items[0].as.number == 9));
  const RondelValue prices = game.read(pedlar, "Bag.prices");
  CHECK(game.health(pedlar) == 100);
  CHECK((prices.kind == RONDEL_MAP && prices.count == 1 && prices.as.items[1].as.number == 9));
  CHECK(prices.as.items[0].as.text == std::string("灯"));

  RondelValue loop{RONDEL_LIST, 1, {}};
  loop.as.items = &loop;
  expectParts(failure(write("Bag.coins", loop)), {"rondelWrite", "contain itself"});
  expectParts(failure(write("Bag.coins", {RONDEL_LIST, 1, {.items = nullptr}})), {"items must not be NULL"});
  expectParts(failure(write("Bag.label", rondelText(nullptr))), {"text must not be NULL"});
  expectParts(failure(write("Bag.label", {99, 0, {}})), {"99 is no kind"});
  expectParts(failure(write("Life.health", rondelText("full"))), {"health", "number"});
  expectParts(failure(write("Armor.reduction", rondelNumber(1))), {"pedlar#", "has no Armor"});
}

TEST_CASE("C: text that is not UTF-8 is refused wherever it comes in, so the world can still be saved") {
  const Game game;
  const RondelEntity pedlar = game.spawn("pedlar");
  const RondelField label = game.field("Bag.label");
  const RondelKeyword shout = game.find(rondelFindKeyword, "shout");
  const auto refused = [](bool succeeded) { expectParts(failure(succeeded), {"must be UTF-8"}); };
  const std::uint64_t before = game.hash();
  // Latin-1, a letter that is cut short, a surrogate, and a letter in more bytes than it needs.
  for (const char* text : {"caf\xe9", "\xe7\x81", "\xed\xa0\x80", "\xc0\xaf"}) {
    const std::array entry{rondelText(text), rondelNumber(1)};
    const RondelSetting setting{label, rondelText(text)};
    const RondelSpawnOptions spawning{.parent = {}, .settings = &setting, .settingCount = 1};
    RondelArgument words{game.find(rondelFindParameter, "shout.words"), rondelText(text)};
    RondelEntity found{};
    std::size_t count = 0;
    refused(rondelWrite(game.world, pedlar, label, rondelText(text)));
    refused(rondelWrite(game.world, pedlar, game.field("Bag.prices"), {RONDEL_MAP, 1, {.items = entry.data()}}));
    refused(rondelSpawn(game.world, game.find(rondelFindPrefab, "pedlar"), &spawning, nullptr));
    refused(rondelAttach(game.world, game.orc, game.find(rondelFindComponent, "Bag"), &setting, 1, INFINITY));
    refused(rondelDispatch(game.world, pedlar, shout, &words, 1, nullptr));
    refused(rondelQueue(game.world, pedlar, shout, &words, 1));
    refused(rondelChild(game.world, pedlar, text, &found));
    refused(rondelEffects(game.world, pedlar, text, nullptr, 0, &count));
  }
  CHECK(game.hash() == before);
  const char* saved = nullptr;
  MUST(rondelSave(game.world, rondelNull(), &saved));
}

TEST_CASE("C: a write or a setting keeps to the field's range") {
  const Game game;
  const RondelField health = game.field("Life.health");
  const auto before = game.hash();
  for (const double wrong : {61.0, -5.0, std::nan("")}) {
    expectParts(failure(rondelWrite(game.world, game.orc, health, rondelNumber(wrong))), {"Life.health"});
    const RondelSetting setting{health, rondelNumber(wrong)};
    const RondelSpawnOptions options{.parent = {}, .settings = &setting, .settingCount = 1};
    expectParts(failure(rondelSpawn(game.world, game.find(rondelFindPrefab, "orc"), &options, nullptr)),
                {"Life.health"});
  }
  CHECK(game.hash() == before);
  MUST(rondelWrite(game.world, game.orc, game.field("Life.max"), rondelNumber(20)));
  CHECK(game.health(game.orc) == 20);

  RondelField half{};
  expectParts(failure(rondelFindField(game.library, "health", &half)), {"as in \"Life.health\""});
  expectParts(failure(rondelLoad(game.world, "camp.save.json", false, nullptr)), {"not its path"});
}

TEST_CASE("C: settings change a spawn or an attach, and health follows max") {
  const Game game;
  const std::array<RondelSetting, 2> settings{
      {{game.field("Life.max"), rondelNumber(250)}, {game.field("Armor.reduction"), rondelNumber(4)}}};
  const RondelEntity chief = game.spawn("orc", {.parent = {}, .settings = settings.data(), .settingCount = 2});
  CHECK(game.health(chief) == 250);
  CHECK(game.read(chief, "Armor.reduction").as.number == 4);

  const RondelComponent armor = game.find(rondelFindComponent, "Armor");
  expectParts(failure(rondelAttach(game.world, game.orc, armor, settings.data(), 2, 1)),
              {"Life.max is not a field of Armor"});
  MUST(rondelAttach(game.world, game.orc, armor, &settings[1], 1, 2));
  MUST(game.hit(game.orc, 10) && rondelAdvance(game.world, 2) && game.hit(game.orc, 10));
  CHECK(game.health(game.orc) == 44);
  bool has = true;
  MUST(rondelRemove(game.world, chief, armor) && rondelHas(game.world, chief, armor, &has));
  CHECK_FALSE(has);
}

TEST_CASE("C: families, stats and effects") {
  const Game game;
  RondelEntity shield{};
  RondelEntity curse{};
  MUST(rondelChild(game.world, game.knight, "offHand", &shield));
  MUST(rondelApply(game.world, game.knight, game.find(rondelFindPrefab, "curse"), game.orc, &curse));
  double base = 0;
  std::array<RondelModifier, 2> lines{};
  std::size_t count = 0;
  MUST(rondelExplain(game.world, game.knight, game.field("Armor.reduction"), &base, lines.data(), 2, &count));
  CHECK((base == 2 && count == 2 && same(lines[0].holder, shield) && lines[0].amount == 5));
  CHECK(lines[1].term == std::string("multiply"));
  CHECK(game.read(game.knight, "Armor.reduction").as.number == 3.5);

  RondelEntity first{};
  MUST(rondelChildren(game.world, game.knight, &first, 1, &count));
  CHECK((count == 2 && same(first, shield)));
  MUST(rondelEffects(game.world, game.knight, "debuff", &first, 1, &count));
  CHECK((count == 1 && same(first, curse)));
  double left = 0;
  MUST(rondelUpdate(game.world, 0.5) && rondelTimeLeft(game.world, curse, &left));
  CHECK(left == 1.5);

  MUST(rondelSetParent(game.world, shield, game.orc) && rondelParent(game.world, shield, &first));
  CHECK(same(first, game.orc));
  expectParts(failure(rondelSetParent(game.world, game.orc, shield)), {"rondelSetParent"});
  MUST(rondelDestroyAfter(game.world, game.orc, 1) && rondelAdvance(game.world, 2));
  MUST(rondelEntities(game.world, nullptr, 0, &count));
  CHECK(count == 1);
  CHECK(game.read(game.knight, "Armor.reduction").as.number == 2);
}

TEST_CASE("C: a listener reads, changes, queues and stops, and its event ends with it") {
  const Game game;
  RondelEvent kept{};
  const RondelListener listener =
      game.listen(game.orc,
                  [&](RondelEvent event) {
                    kept = event;
                    RondelValue amount{};
                    MUST(rondelEventRead(event, game.amount, &amount));
                    const RondelArgument echo{game.amount, amount};
                    MUST(rondelQueue(game.world, game.knight, game.damaged, &echo, 1));
                    CHECK(game.health(game.knight) == 100);
                    MUST(rondelEventWrite(event, game.amount, rondelNumber(1)));
                    return nullptr;
                  },
                  {.priority = 1000, .of = RONDEL_OF_SELF, .as = nullptr, .always = false, .release = nullptr});
  MUST(game.hit(game.orc, 17));
  CHECK(game.health(game.orc) == 59);
  CHECK(game.health(game.knight) == 90);
  expectParts(failure(rondelStopEvent(kept)), {"the event has ended"});

  MUST(rondelUnlisten(game.world, listener) && rondelUnlisten(game.world, listener));
  RondelListenerOptions first{};
  first.priority = 1;
  game.listen(game.orc, [](RondelEvent event) { return rondelStopEvent(event) ? nullptr : rondelError(); }, first);
  MUST(game.hit(game.orc, 17));
  CHECK(game.health(game.orc) == 59);
}

TEST_CASE("C: a listener's context is released once, however it ends") {
  int released = 0;
  RondelListenerOptions options{};
  options.release = [](void* count) { ++*static_cast<int*>(count); };
  const auto ignore = [](RondelEvent, void*) -> const char* { return nullptr; };
  {
    const Game game;
    RondelListener listener{};
    MUST(rondelListen(game.world, game.knight, game.damaged, ignore, &released, &options, &listener));
    MUST(rondelListen(game.world, game.knight, game.damaged, ignore, &released, &options, nullptr));
    MUST(rondelListen(game.world, game.orc, game.damaged, ignore, &released, &options, nullptr));
    MUST(rondelUnlisten(game.world, listener) && rondelDestroy(game.world, game.orc));
    CHECK(released == 2);
    CHECK_FALSE(rondelListen(game.world, game.orc, game.damaged, ignore, &released, &options, nullptr));
    CHECK_FALSE(rondelListen({}, game.knight, game.damaged, ignore, &released, &options, nullptr));
    options.as = "nobody";
    CHECK_FALSE(rondelListen(game.world, game.knight, game.damaged, ignore, &released, &options, nullptr));
    CHECK(released == 5);
  }
  CHECK(released == 6);
}

TEST_CASE("C: a callback that fails or throws ends the call, and the world goes on") {
  const Game game;
  Hearing act;
  const RondelListener listener = game.listen(game.orc, [&](RondelEvent event) { return act(event); });
  act = [](RondelEvent) { return "no mana"; };
  CHECK(failure(game.hit(game.orc, 1)) == "no mana");
  act = [](RondelEvent) -> const char* { throw std::logic_error("thrown"); };
  CHECK(failure(game.hit(game.orc, 1)) == "rondelDispatch: thrown");
  act = [](RondelEvent) -> const char* { throw 7; };
  expectParts(failure(game.hit(game.orc, 1)), {"a callback threw"});
  act = [](RondelEvent event) { return rondelFreeWorld(event.world) ? nullptr : rondelError(); };
  expectParts(failure(game.hit(game.orc, 1)), {"rondelFreeWorld", "callbacks"});
  act = [&](RondelEvent) { return game.hit(game.orc, 0.125) ? nullptr : rondelError(); };
  expectParts(failure(game.hit(game.orc, 0.125)), {"damaged"});

  MUST(rondelUnlisten(game.world, listener));
  const double before = game.health(game.orc);
  MUST(game.hit(game.orc, 1));
  CHECK(game.health(game.orc) == before - 1);
}

TEST_CASE("C: a rule's error fails the call, or goes to onError") {
  std::string heard;
  const auto onError = [](const char* message, void* text) -> const char* {
    *static_cast<std::string*>(text) = message;
    return nullptr;
  };
  const Game strict;
  const Game shipped({.seed = 0, .capacity = 3, .onError = onError, .context = &heard});
  for (const Game* game : {&strict, &shipped})
    MUST(rondelAttach(game->world, game->orc, game->find(rondelFindComponent, "Faulty"), nullptr, 0, INFINITY));
  expectParts(failure(strict.hit(strict.orc, 5)), {"units.json:", "zero"});
  MUST(shipped.hit(shipped.orc, 5));
  expectParts(heard, {"units.json:", "zero"});
  CHECK(shipped.health(shipped.orc) == 55);
  expectParts(failure(rondelSpawn(shipped.world, shipped.find(rondelFindPrefab, "orc"), nullptr, nullptr)), {"3"});
}

TEST_CASE("C: stale, null and foreign ids are errors") {
  const Game game;
  const Game other;
  MUST(rondelDestroy(game.world, game.orc));
  game.spawn("orc");
  CHECK_FALSE(rondelIsAlive(game.world, game.orc));
  expectParts(failure(game.hit(game.orc, 1)), {"rondelDispatch", "has been destroyed"});
  expectParts(failure(game.hit({0xffff'ffff, 1}, 1)), {"not of this world"});
  expectParts(failure(game.hit({}, 1)), {"the entity is null"});
  expectParts(failure(rondelSetParent(game.world, game.knight, game.orc)), {"has been destroyed"});
  expectParts(failure(rondelDispatch(game.world, game.knight, {}, nullptr, 0, nullptr)), {"the keyword is null"});
  expectParts(failure(rondelDispatch(game.world, game.knight, other.damaged, nullptr, 0, nullptr)),
              {"this world's library"});
  RondelArgument target{game.find(rondelFindParameter, "attack.target"), rondelNull()};
  expectParts(failure(rondelDispatch(game.world, game.knight, game.damaged, &target, 1, nullptr)),
              {"attack.target is not a parameter of damaged"});
  RondelArgument critical{game.find(rondelFindParameter, "damaged.critical"), rondelNumber(1)};
  expectParts(failure(rondelDispatch(game.world, game.knight, game.damaged, &critical, 1, nullptr)),
              {"critical must be"});

  MUST(rondelFreeLibrary(game.library) && game.hit(game.knight, 1));
  RondelWorld next{};
  expectParts(failure(rondelCreateWorld(game.library, nullptr, &next)), {"the library has been freed"});
  MUST(rondelFreeWorld(game.world) && rondelCreateWorld(other.library, nullptr, &next));
  expectParts(failure(rondelUpdate(game.world, 1)), {"the world has been freed"});
  expectParts(failure(rondelUpdate({}, 1)), {"the world is null"});
  expectParts(failure(rondelUpdate({other.library.id}, 1)), {"the world"});
  CHECK_FALSE(rondelIsAlive(game.world, game.knight));
  MUST(rondelFreeWorld(next));
}

TEST_CASE("C: a null pointer is an error, and changes nothing") {
  const Game game;
  const RondelWorld world = game.world;
  const RondelEntity knight = game.knight;
  const RondelField health = game.field("Life.health");
  const std::uint64_t before = game.hash();
  RondelLibrary library{};
  RondelPrefab prefab{};
  RondelEntity entity{};
  std::size_t count = 0;
  const std::array<const char*, 1> noPath{};
  const RondelLoadOptions noFiles{nullptr, 1, false};
  const RondelSpawnOptions noSettings{{}, nullptr, 1};
  MUST(rondelStartTrace(world, false) && rondelStartRecording(world));
  for (const std::string& message : {
           failure(rondelLoadLibrary(nullptr, 1, nullptr, &library)),
           failure(rondelLoadLibrary(noPath.data(), 1, nullptr, &library)),
           failure(rondelLoadLibrary(nullptr, 0, &noFiles, &library)),
           failure(rondelLoadLibrary(nullptr, 0, nullptr, nullptr)),
           failure(rondelWarnings(game.library, nullptr)),
           failure(rondelFindPrefab(game.library, nullptr, &prefab)),
           failure(rondelFindPrefab(game.library, "orc", nullptr)),
           failure(rondelCreateWorld(game.library, nullptr, nullptr)),
           failure(rondelTime(world, nullptr)),
           failure(rondelHash(world, nullptr)),
           failure(rondelWorldEntity(world, nullptr)),
           failure(rondelEntities(world, nullptr, 1, &count)),
           failure(rondelEntities(world, &entity, 1, nullptr)),
           failure(rondelSpawn(world, game.find(rondelFindPrefab, "orc"), &noSettings, nullptr)),
           failure(rondelTimeLeft(world, knight, nullptr)),
           failure(rondelPrefabName(world, knight, nullptr)),
           failure(rondelHas(world, knight, game.find(rondelFindComponent, "Life"), nullptr)),
           failure(rondelAttach(world, knight, game.find(rondelFindComponent, "Life"), nullptr, 1, 1)),
           failure(rondelRead(world, knight, health, nullptr)),
           failure(rondelParent(world, knight, nullptr)),
           failure(rondelChild(world, knight, nullptr, &entity)),
           failure(rondelChild(world, knight, "offHand", nullptr)),
           failure(rondelExplain(world, knight, health, nullptr, nullptr, 0, &count)),
           failure(rondelDispatch(world, knight, game.damaged, nullptr, 1, nullptr)),
           failure(rondelQueue(world, knight, game.damaged, nullptr, 1)),
           failure(rondelListen(world, knight, game.damaged, nullptr, nullptr, nullptr, nullptr)),
           failure(rondelPreview(world, nullptr, nullptr)),
           failure(rondelOdds(world, nullptr, nullptr, nullptr, 0, &count)),
           failure(rondelSave(world, rondelNull(), nullptr)),
           failure(rondelLoad(world, nullptr, false, nullptr)),
           failure(rondelTakeSnapshot(world, nullptr)),
           failure(rondelEndTrace(world, nullptr)),
           failure(rondelEndRecording(world, nullptr, nullptr)),
           failure(rondelReplay("a.json", nullptr, nullptr)),
       }) {
    expectParts(message, {"rondel", "must not be NULL"});
  }
  CHECK(game.hash() == before);
}

TEST_CASE("C: files come from memory, and a mistake has its line and the likely spelling") {
  const std::string_view text = "{\"prefabs\": {\"rat\":\n{\"components\": {\"Lief\": {}}}}}";
  const RondelFile file{"mods/крыса.json", text.data(), text.size()};
  const RondelLoadOptions options{&file, 1, false};
  const std::array paths{"mods"};
  RondelLibrary library{};
  expectParts(failure(rondelLoadLibrary(paths.data(), 1, &options, &library)), {"крыса.json:2:", "\"Life\""});
  CHECK(library.id == 0);

  const Game game;
  RondelField field{};
  expectParts(failure(rondelFindField(game.library, "Life.helth", &field)), {"did you mean \"Life.health\""});
  const char* warnings = nullptr;
  MUST(rondelWarnings(game.library, &warnings));
  CHECK(std::string(warnings).empty());
}

TEST_CASE("C: a preview leaves no mark, and odds are exact") {
  Game game;
  const std::uint64_t before = game.hash();
  MUST(game.preview(
      [&] { return game.hit(game.orc, 99) && !rondelIsAlive(game.world, game.orc) ? nullptr : "it lives"; }));
  CHECK(failure(game.preview([&] { return game.hit(game.orc, 99) ? "enough" : rondelError(); })) == "enough");

  const auto blow = [](RondelWorld world, void* context, double* health) -> const char* {
    const Game& own = *static_cast<Game*>(context);
    RondelArgument target{own.find(rondelFindParameter, "attack.target"), rondelEntity(own.orc)};
    MUST(rondelDispatch(world, own.knight, own.find(rondelFindKeyword, "attack"), &target, 1, nullptr));
    *health = own.health(own.orc);
    return nullptr;
  };
  std::array<RondelChance, 4> odds{};
  std::size_t count = 0;
  MUST(rondelOdds(game.world, blow, &game, odds.data(), odds.size(), &count));
  CHECK((count == 2 && odds[0].value == 36 && odds[0].probability == 0.25 && odds[1].value == 48));
  CHECK(game.hash() == before);
}

TEST_CASE("C: saves and snapshots bring the world back") {
  const Game game;
  const std::array names{rondelText("boss"), rondelEntity(game.orc)};
  const char* text = nullptr;
  RondelSnapshot snapshot{};
  MUST(rondelTakeSnapshot(game.world, &snapshot) && game.hit(game.orc, 5));
  const std::uint64_t id = snapshot.id;
  MUST(rondelTakeSnapshot(game.world, &snapshot) &&
       rondelSave(game.world, {RONDEL_MAP, 1, {.items = names.data()}}, &text));
  CHECK(snapshot.id == id);
  const std::uint64_t saved = game.hash();

  RondelValue found{};
  MUST(game.hit(game.orc, 99) && rondelLoad(game.world, text, false, &found));
  CHECK((found.count == 1 && same(found.as.items[1].as.entity, game.orc)));
  CHECK(game.hash() == saved);
  MUST(game.hit(game.orc, 99) && rondelRestore(game.world, snapshot) && rondelFreeSnapshot(snapshot));
  expectParts(failure(rondelLoad(game.world, "{", false, nullptr)), {"save:1:"});
  expectParts(failure(rondelRestore(game.world, snapshot)), {"the snapshot has been freed"});
  CHECK(game.hash() == saved);
}

TEST_CASE("C: a recording replays to the same hash, and a trace shows the hit") {
  const Game game;
  const char* text = nullptr;
  const char* cut = "";
  MUST(rondelStartTrace(game.world, true) && rondelStartRecording(game.world));
  MUST(game.hit(game.knight, 30) && rondelUpdate(game.world, 0.5) && rondelEndTrace(game.world, &text));
  expectParts(text, {"damaged -> knight", "Armor", "30 -> 23"});
  expectParts(failure(rondelEndTrace(game.world, &text)), {"no trace"});
  MUST(rondelEndRecording(game.world, &text, &cut));
  CHECK(cut == nullptr);

  const RondelFile file{"fight.json", text, std::string_view(text).size()};
  const RondelLoadOptions options{&file, 1, false};
  RondelReplay replay{};
  MUST(rondelReplay("fight.json", &options, &replay));
  INFO(replay.report);
  CHECK(replay.passed);
  CHECK(replay.hash == game.hash());
}

TEST_CASE("C: threads share a library, and each has its own error") {
  const Game game;
  const RondelPrefab orc = game.find(rondelFindPrefab, "orc");
  const std::string mine = failure(rondelUpdate({}, 1));
  std::array<int, 2> played{};
  const auto play = [&](int& worlds) {
    for (RondelWorld world{}; worlds < 50; ++worlds) {
      if (!rondelCreateWorld(game.library, nullptr, &world) || !rondelSpawn(world, orc, nullptr, nullptr) ||
          rondelUpdate(world, -1) || !rondelFreeWorld(world))
        return;
    }
  };
  std::thread first(play, std::ref(played[0]));
  std::thread second(play, std::ref(played[1]));
  first.join();
  second.join();
  CHECK(played == std::array{50, 50});
  CHECK(rondelError() == mine);
}

}  // namespace
