// Runs random programs on the runtime and on a plain model of its rules, and compares all that either reports.

#include <iostream>

#include "model/interpreter.hpp"
#include "model/plain_world.hpp"
#include "model/real_world.hpp"

using namespace model;

namespace {

void requireSame(const std::string& got, const std::string& wanted) {
  // Only the lines about the first difference.
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(got, wanted).in1 - got.begin());
  const std::size_t from = same - std::min<std::size_t>(same, 1500);
  RC_ASSERT(got.substr(from, 1800) == wanted.substr(from, 1800));
}

RealWorld::Setting settingFor(const std::vector<Op>& program) {
  return static_cast<RealWorld::Setting>(program.size() % 3);
}

}  // namespace

TEST_CASE("the runtime does what a plain model of its rules does") {
  std::size_t operations = 0;
  test::forAllPrograms("runtime equals model", [&](const std::vector<Op>& program) {
    RealWorld real(settingFor(program));
    PlainWorld plain;
    const std::string got = Interpreter(real, program).run();
    requireSame(got, Interpreter(plain, program).run());
    operations += program.size();
  });
  std::cout << operations << " operations\n";
}

TEST_CASE("previews change nothing that follows, though they nest, throw, and run inside handlers") {
  std::size_t thrown = 0;
  test::forAllPrograms("previews leave no mark", [&](const std::vector<Op>& program) {
    const auto play = [&](bool previews) {
      RealWorld real(settingFor(program));
      Interpreter interpreter(real, program);
      interpreter.previews = previews;
      const std::string log = interpreter.run();
      thrown += real.previewsThrown;
      return log + std::to_string(real.hashWithFreshDice());
    };
    requireSame(play(true), play(false));
  });
  CHECK(thrown > 0);
}

TEST_CASE("a preview gives what really running it gives") {
  test::forAllPrograms("previewed equals real", [&](const std::vector<Op>& program) {
    RealWorld real(settingFor(program));
    Interpreter interpreter(real, program);
    interpreter.avoidsOutsiders = true;
    interpreter.begin();
    interpreter.runTo(program.size() / 2);
    std::uint64_t hash = 0;
    const std::string previewed = interpreter.previewTo(program.size(), [&] { hash = real.hashWithFreshDice(); });
    requireSame(previewed, interpreter.runTo(program.size()));
    RC_ASSERT(hash == real.hashWithFreshDice());
  });
}
