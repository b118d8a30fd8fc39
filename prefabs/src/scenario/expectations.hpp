#pragma once

#include <rondel/prefabs/scenario.hpp>

#include "values/edits.hpp"

namespace rondel::detail {

/// The `dispatch` step that `event.` paths are about.
struct LastDispatch {
  /// Null if nothing declares its keyword.
  const EventInfo* event = nullptr;
  Payload data{};
  /// It had a mistake, so what it would hold is not known.
  bool flawed = false;
};

/// One member of an `expect` step. Reports what is wrong, and then returns nothing.
std::optional<Scenario::Expectation> readExpectation(Json member, const ComponentNames& components,
                                                     const ValueReader& values,
                                                     const std::optional<LastDispatch>& last);

/// Gives the measures their ranges, from a scenario's own "expect".
void readExpectedRanges(Json expect, const Reader& reader, std::span<Script::Measure> measures);

}  // namespace rondel::detail
