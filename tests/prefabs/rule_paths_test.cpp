// A traced rule runs one instruction at a time, and any other as threaded code. Nothing may tell the two apart.

#include <rondel/tools.hpp>

#include "support/files.hpp"

using namespace rondel;
using namespace test;

namespace {

/// Writes rules at random. Operands of one expression are drawn in order, so that every compiler writes the same.
class Author {
 public:
  explicit Author(std::uint64_t seed) : random_(seed) {}

  std::string statements(int count, int depth) {
    std::string text = R"(["let x = 2", "let flag = a < b")";
    while (count-- > 0) text.append(", ").append(statement(depth));
    return text + ']';
  }

 private:
  std::string pick(const Strings& choices) {
    return choices[random_.below(static_cast<std::uint32_t>(choices.size()))];
  }

  /// N stands for a number, F for a flag and B for a block.
  std::string expand(const std::string& form, int depth) {
    std::string text;
    for (const char letter : form) {
      if (letter == 'N') {
        text += number(depth - 1);
      } else if (letter == 'F') {
        text += flag(depth - 1);
      } else {
        text += letter == 'B' ? statements(2, depth - 1) : std::string(1, letter);
      }
    }
    return text;
  }
  std::string number(int depth) {
    if (depth <= 0 || random_.chance(0.3)) return pick({"a", "b", "x", "event.amount", "event.dealt", "3", "0.5", "7"});
    return expand(pick({"(N + N)", "(N - N)", "(N * N)", "(N / (N + 1))", "min(N, N)", "max(N, N)", "(F ? N : N)",
                        "floor(N)", "-N"}),
                  depth);
  }
  std::string flag(int depth) {
    if (depth <= 0 || random_.chance(0.2))
      return pick({"flag", "on", "event.piercing", "true", "(event.source == self)", "(null != event.source)"});
    return expand(
        pick({"(N < N)", "(N >= N)", "(N == N)", "(N != N)", "!F", "(F && F)", "(F || F)", "(F ? F : F)", "(F == F)"}),
        depth);
  }
  std::string statement(int depth) {
    if (depth > 0 && random_.chance(0.25))
      return expand(pick({R"({"if": "F", "do": B})", R"({"if": "F", "do": B, "else": B})"}), depth);
    return expand(pick({R"("a = N")", R"("b += N")", R"("x -= N")", R"("a = x")", R"("event.amount = N")",
                        R"("event.dealt += N")", R"("flag = F")", R"("on = F")"}),
                  3);
  }

  Random random_;
};

/// All that three hits leave behind.
Strings outcomeOf(const Library& library, bool traced) {
  World world(library.registry());
  const Entity unit = world.spawn(library.prefab("unit"));
  std::optional<TraceLog> log;
  if (traced) log.emplace(world);
  Strings outcome;
  for (Damage hit :
       {Damage{.amount = 5}, Damage{.amount = 0, .source = unit}, Damage{.amount = 40, .piercing = true}}) {
    const auto note = [&](const char* error) {
      outcome.push_back(toJson(Value::List{hit.amount, hit.dealt, world.hash(), error}));
    };
    try {
      unit.dispatchEvent(events::damaged, hit);
      note("");
    } catch (const RuleError& error) {
      note(error.what());
    }
  }
  return outcome;
}

}  // namespace

TEST_CASE("rules: tracing changes no result and no error") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const std::string rule = Author(seed).statements(seed % 10 == 0 ? 60 : 6, 2);
    INFO(rule);
    const Library library = load(R"({"prefabs": {"unit": {"components": {"Hex": {}}}}, "components": {"Hex": {
      "fields": {"a": {"default": 2, "min": -10, "max": 10}, "b": 1, "on": false}, "rules": [{"on": "damaged", "do": )" +
                                 rule + "}]}}}");
    CHECK(outcomeOf(library, false) == outcomeOf(library, true));
  }
}
