// What an engine asks of the C interface: lists, paths, reloads, turnover, places of errors, and playing online.

#include <algorithm>

#include "bindings/c_game.hpp"

using namespace test;

namespace {

template <class Id>
Strings namesOf(RondelLibrary library, const std::vector<Id>& ids) {
  Strings names;
  for (const Id one : ids) {
    RondelInfo info{};
    MUST(rondelInfo(library, one.id, &info));
    names.emplace_back(info.name);
  }
  return names;
}

/// One file in memory.
struct Archive {
  Archive(const char* path, std::string_view text) : file{path, text.data(), text.size()} {}

  RondelFile file;
  RondelLoadOptions options{&file, 1};
};

TEST_CASE("C: a library lists what it has, and a world who has it") {
  const Game game;
  const RondelLibrary library = game.library;
  CHECK(namesOf(library, listOf<RondelPrefab>(rondelPrefabs, library)) ==
        Strings{"poison", "shield", "knight", "orc", "pedlar", "curse"});
  CHECK(std::ranges::count(namesOf(library, listOf<RondelComponent>(rondelComponents, library)), "Bag") == 1);
  CHECK(std::ranges::count(namesOf(library, listOf<RondelKeyword>(rondelKeywords, library)), "shout") == 1);
  CHECK(namesOf(library, listOf<RondelField>(rondelFields, library, game.find(rondelFindComponent, "Bag"))) ==
        Strings{"Bag.label", "Bag.open", "Bag.coins", "Bag.prices"});
  CHECK(namesOf(library, listOf<RondelParameter>(rondelParameters, library, game.damaged)).back() ==
        "damaged.critical");
  CHECK(namesOf(library, listOf<RondelComponent>(rondelComponentsOf, game.world, game.orc)) ==
        Strings{"Attack", "DestroyOnDeath", "Life"});

  CHECK(same(listOf<RondelEntity>(rondelEntitiesWith, game.world, game.find(rondelFindComponent, "Armor")).at(0),
             game.knight));
  std::array<RondelEntity, 4> entities{};
  std::array<RondelValue, 4> values{};
  std::size_t count = 0;
  MUST(rondelReadAll(game.world, game.field("Life.health"), entities.data(), values.data(), entities.size(), &count));
  CHECK(count == 2);
  CHECK(same(entities[1], game.orc));
  CHECK(values[1].as.number == 60);
}

TEST_CASE("C: a path reaches a key or an item") {
  const Game game;
  const RondelEntity pedlar = game.spawn("pedlar");
  const RondelSetting icy{game.field("Resistance.factors.ice"), rondelNumber(0.5)};
  const RondelEntity yeti = game.spawn("orc", {.settings = &icy, .settingCount = 1});
  CHECK(game.read(yeti, "Resistance.factors.ice").as.number == 0.5);
  CHECK(game.read(yeti, "Resistance.factors.fire").kind == RONDEL_NULL);
  MUST(rondelWrite(game.world, yeti, icy.field, rondelNull()));
  CHECK(game.read(yeti, "Resistance.factors").count == 0);
  MUST(rondelWrite(game.world, pedlar, game.field("Bag.coins.1"), rondelNumber(7)));
  CHECK(game.read(pedlar, "Bag.coins").as.items[1].as.number == 7);
  CHECK(game.read(pedlar, "Bag.coins.2").kind == RONDEL_NULL);
  CHECK_FALSE(rondelWrite(game.world, pedlar, game.field("Bag.coins.9"), rondelNumber(7)));
  RondelField field{};
  expectParts(failure(rondelFindField(game.library, "Life.health.now", &field)), {"has no part \"now\""});
}

TEST_CASE("C: a reload forgets what the files no longer define") {
  const std::string orc = R"("prefabs": {"orc": {"components": {"Rage": {}}}})";
  const std::string whole = R"({"components": {"Rage": {}}, )" + orc + '}';
  const std::string lacking = '{' + orc + '}';
  RondelLibrary library{};
  const Archive first("a.json", whole);
  MUST(rondelLoadLibrary(nullptr, 0, &first.options, &library));
  const Stage stage(library);
  const Archive second("a.json", lacking);
  expectParts(failure(rondelReload(library, &second.options)), {"unknown component \"Rage\""});
}

TEST_CASE("C: a reload keeps ids, entities and listeners, and a bad one changes nothing") {
  const Archive first("a.json", R"({"prefabs": {"orc": {"components": {"Life": {"max": 60}}}, "bat": {}}})");
  RondelLibrary library{};
  MUST(rondelLoadLibrary(nullptr, 0, &first.options, &library));
  const Stage stage(library);
  const RondelPrefab bat = stage.find(rondelFindPrefab, "bat");
  const RondelPrefab prefab = stage.find(rondelFindPrefab, "orc");
  const RondelEntity orc = stage.spawn("orc");
  int heard = 0;
  stage.listen(orc, [&](RondelEvent) { return ++heard, nullptr; });

  const Archive broken("a.json", "{\"prefabs\": {\"orc\":\n {\"components\": {\"Lfie\": {}}}}}");
  CHECK_FALSE(rondelReload(library, &broken.options));
  const RondelDiagnostic mistake = listOf<RondelDiagnostic>(rondelErrorDiagnostics).at(0);
  CHECK(std::tuple(std::string(mistake.file), mistake.line, mistake.column) == std::tuple("a.json", 2U, 18U));
  expectParts(mistake.message, {"did you mean \"Life\""});
  MUST(rondelSpawn(stage.world, bat, nullptr, nullptr));

  const Archive second(
      "a.json",
      R"({"retired": ["bat"], "prefabs": {"imp": {}, "orc": {"components": {"Life": {"max": 90}, "Armor": {"reduction": 4}}}}})");
  MUST(rondelReload(library, &second.options) && rondelRefresh(stage.world, nullptr) && stage.hit(orc, 10));
  CHECK(stage.health(orc) == 84);
  CHECK(heard == 1);
  RondelEntity later{};
  MUST(rondelSpawn(stage.world, prefab, nullptr, &later));
  CHECK(stage.health(later) == 90);
  expectParts(failure(rondelSpawn(stage.world, bat, nullptr, nullptr)), {"bat"});

  const Archive none("notes.txt", "");
  CHECK_FALSE(rondelLoadLibrary(nullptr, 0, &none.options, &library));
}

TEST_CASE("C: a restore and a load tell who came and went, and copies cross worlds") {
  const Game game;
  std::string told;
  const auto tell = [](const RondelTurnover* turnover, void* context) -> const char* {
    std::string& text = *static_cast<std::string*>(context);
    for (const RondelEntity one : std::span(turnover->went, turnover->wentCount))
      text += "-" + std::to_string(one.slot);
    for (const RondelEntity one : std::span(turnover->came, turnover->cameCount))
      text += "+" + std::to_string(one.slot);
    return nullptr;
  };
  RondelSnapshot snapshot{};
  const char* text = nullptr;
  MUST(rondelOnTurnover(game.world, tell, &told, nullptr) && rondelTakeSnapshot(game.world, &snapshot));
  const RondelEntity pedlar = game.spawn("pedlar");
  MUST(rondelDestroy(game.world, game.orc) && rondelSave(game.world, rondelNull(), &text));
  const std::string save = text;
  MUST(rondelRestore(game.world, snapshot) && rondelFreeSnapshot(snapshot) &&
       rondelLoad(game.world, save.c_str(), false, nullptr));
  const std::string orc = std::to_string(game.orc.slot);
  const std::string other = std::to_string(pedlar.slot);
  CHECK(told == "-" + other + "+" + orc + "-" + orc + "+" + other);

  const Game next;
  RondelEntity twin{};
  MUST(game.hit(game.knight, 17) && rondelCopy(next.world, game.world, game.knight, {}, &twin));
  CHECK(next.health(twin) == 90);
  MUST(rondelSaveEntity(game.world, game.knight, &text) &&
       rondelLoadEntity(next.world, std::string(text).c_str(), false, &twin));
  CHECK(next.read(twin, "Armor.reduction").as.number == 7);
}

/// Writes down each cue's amount, with a minus if it is cancelled.
RondelCueSpec cuesInto(std::vector<double>& amounts, RondelKeyword keyword) {
  const auto run = [](const RondelCue* cue, void* context) -> const char* {
    for (std::size_t entry = 0; entry < cue->values.count; ++entry) {
      const RondelValue* pair = cue->values.as.items + 2 * entry;
      if (pair[0].as.text == std::string("amount"))
        static_cast<std::vector<double>*>(context)->push_back(pair[1].as.number * (cue->cancelled ? -1 : 1));
    }
    return nullptr;
  };
  return {keyword, run, &amounts};
}

TEST_CASE("C: a mirror gets what its publisher sees, with cues, and refuses a bad packet") {
  Game server;
  const Stage client(libraryOf({"units.json"}));
  const auto sees = [](const RondelEntity* entity, bool* isSeen, void* knight) -> const char* {
    *isSeen = !same(*entity, *static_cast<RondelEntity*>(knight));
    return nullptr;
  };
  const RondelPublisherOptions options{sees, &server.knight, nullptr, &server.damaged, 1};
  std::vector<double> amounts;
  const RondelCueSpec cue = cuesInto(amounts, client.damaged);
  RondelPublisher publisher{};
  RondelMirror mirror{};
  MUST(rondelCreatePublisher(server.world, &options, &publisher) && rondelCreateMirror(client.world, &mirror) &&
       rondelMirrorCue(mirror, &cue));
  RondelBytes packet{};
  RondelBytes receipt{};
  for (const double points : {5.0, 6.0}) {
    MUST(rondelPacket(publisher, &packet) && rondelApplyPacket(mirror, packet.bytes, packet.size, &receipt));
    MUST(rondelAcknowledge(publisher, receipt.bytes, receipt.size) && server.hit(server.orc, points));
  }
  CHECK(amounts == std::vector{5.0});
  CHECK(client.health(server.orc) == 55);
  CHECK_FALSE(rondelIsAlive(client.world, server.knight));
  CHECK_FALSE(rondelApplyPacket(mirror, "nonsense", 8, &receipt));
  MUST(rondelFreeMirror(mirror) && rondelFreeWorld(server.world));
  CHECK_FALSE(rondelApplyPacket(mirror, "", 0, &receipt));
  CHECK_FALSE(rondelPacket(publisher, &packet));
}

TEST_CASE("C: a match takes back the cue of a wrong guess") {
  Game game;
  const auto step = [](const RondelWorld*, const void* inputs, void* context) -> const char* {
    const auto& own = *static_cast<Game*>(context);
    return own.hit(own.orc, 1 + static_cast<const std::uint8_t*>(inputs)[1]) ? nullptr : rondelError();
  };
  const RondelMatchOptions options{.step = step, .context = &game, .inputSize = 1};
  std::vector<double> amounts;
  const RondelCueSpec cue = cuesInto(amounts, game.damaged);
  RondelMatch match{};
  const std::uint8_t input = 8;
  MUST(rondelCreateMatch(game.world, &options, &match) && rondelMatchCue(match, &cue));
  MUST(rondelGiveInput(match, 0, 0, &input, 1) && rondelAdvanceMatch(match, nullptr));
  MUST(rondelGiveInput(match, 1, 0, &input, 1) && rondelCatchUp(match));
  CHECK(amounts == std::vector{1.0, -1.0, 9.0});
  RondelProgress progress{};
  std::uint64_t hash = 0;
  MUST(rondelProgress(match, &progress) && rondelFrameHash(match, 0, &hash));
  CHECK(progress.confirmed == 1);
  CHECK(hash == game.hash());
  CHECK_FALSE(rondelGiveInput(match, 2, 1, &input, 1));
  CHECK_FALSE(rondelGiveInput(match, 0, 1, &hash, 2));
  CHECK_FALSE(rondelGiveInput(match, 0, 1, nullptr, 1));
}

TEST_CASE("C: the inspector starts on this machine alone, and ends with its world") {
  const Game game;
  const char* address = nullptr;
  bool plays = false;
  CHECK_FALSE(rondelPollInspector(game.world, &plays));
  MUST(rondelStartInspector(game.world, 0, false, &address));
  CHECK(std::string(address).starts_with("http://127.0.0.1:"));
  MUST(game.hit(game.orc, 1) && rondelPollInspector(game.world, &plays));
  CHECK(plays);
  MUST(rondelEndInspector(game.world) && rondelStartInspector(game.world, 0, true, &address));
}

}  // namespace
