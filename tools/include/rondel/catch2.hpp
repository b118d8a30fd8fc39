#pragma once

// Includes Catch2 too: version 3 where it is found, unless version 2 has been included already.
#if __has_include(<catch2/catch_test_macros.hpp>) && !defined(TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED)
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers.hpp>
namespace rondel::detail {
template <class T>
using MatcherBase = Catch::Matchers::MatcherBase<T>;
}
#else
#include <catch2/catch.hpp>
namespace rondel::detail {
template <class T>
using MatcherBase = Catch::MatcherBase<T>;
}
#endif

#include <rondel/tools/replay.hpp>
#include <string>

namespace rondel {

/// `CHECK_THAT(replay(registry, "fight.json"), Passes())`. A failure shows each failed expectation with its trace.
class Passes : public detail::MatcherBase<Replay> {
 public:
  bool match(const Replay& result) const override { return result.passed(); }
  std::string describe() const override { return "passes"; }
};

}  // namespace rondel
