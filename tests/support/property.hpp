#pragma once

#include <rapidcheck.h>

#include <array>
#include <cstdint>

#include "support/support.hpp"

namespace test {

/// One random instruction. A test gives the numbers their meaning, so any list of them is valid, and shrinks well.
using Op = std::array<std::uint8_t, 4>;

/// Runs a RapidCheck property over lists of instructions. CTest seeds it, through RC_PARAMS.
template <class Property>
void forAllPrograms(const char* name, Property property) {
  CHECK(rc::check(name, [&] {
    const auto op = rc::gen::resize(100, rc::gen::container<Op>(rc::gen::inRange<std::uint8_t>(0, 255)));
    property(*rc::gen::container<std::vector<Op>>(op));
  }));
}

}  // namespace test
