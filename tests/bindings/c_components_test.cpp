// Components and functions that are written in C.

#include <algorithm>
#include <cmath>

#include "bindings/c_game.hpp"

using namespace test;

namespace {

struct Ward {
  bool lit;
  double charge;
  RondelEntity last;
  double hits;
};

/// What ward.json has, in C.
struct WardCode {
  static const char* soak(void* component, const RondelEvent* hit, void* context) {
    auto& ward = *static_cast<Ward*>(component);
    const auto& code = *static_cast<WardCode*>(context);
    RondelValue points{};
    RondelValue source{};
    RondelValue element{};
    if (!rondelEventRead(*hit, code.element, &element)) return rondelError();
    const std::string ofHit = element.as.text;
    if (!rondelRead(hit->world, hit->self, code.ownElement, &element) || !rondelEventRead(*hit, code.amount, &points) ||
        !rondelEventRead(*hit, code.source, &source))
      return rondelError();
    if (ofHit == element.as.text) return nullptr;
    const double soaked = std::min(ward.charge, points.as.number / 2);
    ward = {ward.charge > soaked, ward.charge - soaked, source.as.entity, ward.hits + 1};
    return rondelEventWrite(*hit, code.amount, rondelNumber(points.as.number - soaked)) ? nullptr : rondelError();
  }
  static const char* recharge(void* component, const RondelEvent* tick, void* /*context*/) {
    std::int64_t rolled = 0;
    if (!rondelRoll(tick->world, 1, 4, &rolled)) return rondelError();
    static_cast<Ward*>(component)->charge += static_cast<double>(rolled);
    return nullptr;
  }
  static const char* harden(const void* component, const RondelModifying* stat, void* /*context*/) {
    return rondelAddTerm(stat->world, "add", static_cast<const Ward*>(component)->charge / 8) ? nullptr : rondelError();
  }
  static const char* halved(const RondelCall* call, void* /*context*/) {
    return rondelReturn(call->world, rondelNumber(call->arguments[0].as.number / 2)) ? nullptr : rondelError();
  }

  WardCode() {
    fields[0] = {"charge", RONDEL_TYPE_NUMBER, offsetof(Ward, charge), rondelNumber(20), rondelNumber(0)};
    fields[1] = {"hits", RONDEL_TYPE_NUMBER, offsetof(Ward, hits)};
    fields[2] = {"lit", RONDEL_TYPE_FLAG, offsetof(Ward, lit), rondelFlag(true)};
    fields[3] = {"last", RONDEL_TYPE_ENTITY, offsetof(Ward, last)};
    fields[4] = {"element", RONDEL_TYPE_TEXT, 0, rondelText("ice")};
  }

  [[nodiscard]] RondelLoadOptions options() {
    return {.components = &component,
            .componentCount = 1,
            .functions = &function,
            .functionCount = 1,
            .release = [](void* code) { ++static_cast<WardCode*>(code)->releases; },
            .releaseContext = this};
  }
  RondelLibrary load() {
    const RondelLibrary library = libraryOf({"warded.json"}, options());
    MUST(rondelFindParameter(library, "damaged.amount", &amount) &&
         rondelFindParameter(library, "damaged.source", &source));
    MUST(rondelFindParameter(library, "damaged.element", &element) &&
         rondelFindField(library, "Ward.element", &ownElement));
    return library;
  }
  std::string refusal() {
    const RondelLoadOptions given = options();
    RondelLibrary library{};
    return failure(rondelLoadLibrary(nullptr, 0, &given, &library));
  }

  std::array<RondelFieldSpec, 5> fields{};
  std::array<RondelHandlerSpec, 2> handlers{{{"damaged", soak, this, 300}, {.run = recharge, .every = 1}}};
  RondelModifierSpec modifier{"Armor.reduction", harden};
  RondelComponentSpec component{"Ward",          sizeof(Ward),    fields.data(), fields.size(),
                                handlers.data(), handlers.size(), &modifier,     1};
  std::int32_t number = RONDEL_TYPE_NUMBER;
  RondelFunctionSpec function{"halved", halved, nullptr, &number, 1, RONDEL_TYPE_NUMBER, true};
  RondelParameter amount{}, source{}, element{};
  RondelField ownElement{};
  int releases = 0;
};

struct Duel : Stage {
  using Stage::Stage;

  [[nodiscard]] bool strike(double points) const {
    std::array<RondelArgument, 2> blow{{{amount, rondelNumber(points)}, {source, rondelEntity(imp)}}};
    return rondelDispatch(world, mage, damaged, blow.data(), blow.size(), nullptr);
  }

  RondelParameter source = find(rondelFindParameter, "damaged.source");
  RondelEntity mage = spawn("mage");
  RondelEntity imp = spawn("imp");
};

TEST_CASE("C: a component has the hashes of its twin in JSON, through a preview, a save and a rollback") {
  WardCode code;
  const Duel ours(code.load());
  const Duel twin(libraryOf({"ward.json", "warded.json"}));
  const auto inBoth = [&](const std::function<void(const Duel&)>& play) {
    play(ours);
    play(twin);
    REQUIRE(ours.hash() == twin.hash());
  };
  inBoth([](const Duel& duel) {
    const std::uint64_t before = duel.hash();
    double previewed = 0;
    MUST(duel.preview([&] {
      CHECK(duel.strike(40));
      previewed = duel.health(duel.mage);
      return nullptr;
    }));
    CHECK(duel.hash() == before);
    MUST(duel.strike(40));
    CHECK(previewed == 500 - (40 - 20 - 1.5));
    CHECK(duel.health(duel.mage) == previewed);
  });
  inBoth([](const Duel& duel) { MUST(rondelAdvance(duel.world, 3)); });

  // Each opens the other's save.
  std::array<std::string, 2> saves;
  inBoth([&](const Duel& duel) {
    const char* text = nullptr;
    MUST(rondelSave(duel.world, rondelNull(), &text));
    saves.at(&duel == &ours ? 1 : 0) = text;
    MUST(duel.strike(99));
  });
  inBoth([&](const Duel& duel) {
    MUST(rondelLoad(duel.world, saves.at(&duel == &ours ? 0 : 1).c_str(), false, nullptr));
  });
  CHECK(ours.read(ours.mage, "Ward.hits").as.number == 1);

  inBoth([](const Duel& duel) {
    const auto step = [](const RondelWorld* world, const void* inputs, void* context) -> const char* {
      const auto* blows = static_cast<const std::uint8_t*>(inputs);
      return static_cast<const Duel*>(context)->strike(blows[0] + blows[1]) && rondelUpdate(*world, 0.5)
                 ? nullptr
                 : rondelError();
    };
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): a context has no const.
    const RondelMatchOptions options{
        .step = step, .context = const_cast<Duel*>(&duel), .inputSize = 1, .selfCheck = true};
    RondelMatch match{};
    MUST(rondelCreateMatch(duel.world, &options, &match));
    for (std::uint8_t frame = 0; frame < 6; ++frame)
      MUST(rondelGiveInput(match, 0, frame, &frame, 1) && rondelAdvanceMatch(match, nullptr));
    const std::uint64_t guessed = duel.hash();
    for (std::uint8_t frame = 0; frame < 6; ++frame) MUST(rondelGiveInput(match, 1, frame, &frame, 1));
    MUST(rondelCatchUp(match) && rondelFreeMatch(match));
    CHECK(duel.hash() != guessed);
  });

  Ward ward{};
  MUST(rondelReadComponent(ours.world, ours.mage, ours.find(rondelFindComponent, "Ward"), &ward, sizeof ward));
  CHECK(ward.hits == 7);
  CHECK(same(ward.last, ours.imp));
  CHECK(ours.read(ours.mage, "Thorn.pain").as.number > 0);
}

TEST_CASE("C: a trace and a packet show what a component has done") {
  WardCode code;
  const Duel server(code.load());
  const char* trace = nullptr;
  MUST(rondelStartTrace(server.world, false) && server.strike(10) && rondelEndTrace(server.world, &trace));
  expectParts(trace, {"Ward", "24 -> 19", "10 -> 5"});

  RondelLibrary library{};
  MUST(rondelLibraryOf(server.world, &library));
  const Stage client(library);
  RondelPublisher publisher{};
  RondelMirror mirror{};
  RondelBytes packet{};
  RondelBytes receipt{};
  MUST(rondelCreatePublisher(server.world, nullptr, &publisher) && rondelCreateMirror(client.world, &mirror));
  MUST(rondelPacket(publisher, &packet) && rondelApplyPacket(mirror, packet.bytes, packet.size, &receipt));
  CHECK(client.read(server.mage, "Ward.charge").as.number == 19);
}

TEST_CASE("C: a component's context is released once, when its last world has gone") {
  WardCode code;
  {
    const Duel duel(code.load());
    MUST(rondelReload(duel.library, nullptr) && rondelRefresh(duel.world, nullptr) && rondelFreeLibrary(duel.library));
    MUST(duel.strike(10));
    CHECK(code.releases == 0);
  }
  CHECK(code.releases == 1);
}

TEST_CASE("C: a handler, a modifier or a function that fails ends the call, and the world goes on") {
  WardCode code;
  std::string cause = "no mana";
  SECTION("a handler") {
    code.handlers[0].run = [](void*, const RondelEvent*, void*) { return "no mana"; };
  }
  SECTION("a function") {
    code.function.run = [](const RondelCall*, void*) -> const char* { throw std::runtime_error("no mana"); };
  }
  SECTION("a function with no result") {
    code.function.run = [](const RondelCall*, void*) -> const char* { return nullptr; };
    cause = "given no result";
  }
  SECTION("a modifier") {
    code.modifier.run = [](const void* ward, const RondelModifying*, void*) {
      return static_cast<const Ward*>(ward)->hits == 1 ? "no mana" : nullptr;
    };
  }
  const Duel duel(code.load());
  expectParts(failure(duel.strike(10)), {cause});
  MUST(rondelDestroy(duel.world, duel.mage) && duel.hit(duel.imp, 1));
  expectParts(failure(rondelAddTerm(duel.world, "add", 1)), {"modifier"});
  expectParts(failure(rondelReturn(duel.world, rondelNull())), {"function"});
}

TEST_CASE("C: a bad description is refused by name, and its context released") {
  const std::vector<std::pair<std::function<void(WardCode&)>, std::string>> faults{
      {[](WardCode& code) { code.fields[0].offset = sizeof(Ward); }, "does not fit"},
      {[](WardCode& code) { code.fields[1].offset = offsetof(Ward, charge); }, "overlaps that of charge"},
      {[](WardCode& code) { code.fields[1].offset = 1; }, "not aligned"},
      {[](WardCode& code) { code.fields[1].type = 99; }, "99"},
      {[](WardCode& code) { code.fields[1].name = "charge"; }, "charge"},
      {[](WardCode& code) { code.fields[0].initial = rondelNumber(-1); }, "its default"},
      {[](WardCode& code) { code.fields[0].initial = rondelText("full"); }, "charge"},
      {[](WardCode& code) { code.fields[0].name = nullptr; }, "NULL"},
      {[](WardCode& code) { code.component.fields = nullptr; }, "NULL"},
      {[](WardCode& code) { code.component.size = 1U << 20U; }, "limit"},
      {[](WardCode& code) { code.handlers[0].run = nullptr; }, "NULL"},
      {[](WardCode& code) { code.handlers[0].every = 1; }, "just one of"},
      {[](WardCode& code) { code.handlers[1].every = NAN; }, "just one of"},
      {[](WardCode& code) { code.modifier.of = 77; }, "RONDEL_OF"},
  };
  for (const auto& [spoil, cause] : faults) {
    WardCode code;
    spoil(code);
    expectParts(code.refusal(), {"the component \"Ward\"", cause});
    CHECK(code.releases == 1);
  }
}

}  // namespace
