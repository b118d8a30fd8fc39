#pragma once

// The words in which a failure, and what is behind it, are told.

#include "replay/blame.hpp"

namespace rondel::detail {

/// As a scenario would write it: `hero.Bag.items[0]`.
std::string soughtText(const TraceLog& log, const Sought& sought);
/// The handler that a line is or comes from, if any.
std::string handlerOf(const TraceLog& log, std::size_t line);
/// The heading, the step of that moment, and its line of the source.
std::string sectionOf(const Scenario& scenario, std::string_view heading, Moment moment);
/// At most so many lines of the trace, on the way down to a cause.
std::string excerptFor(const TraceLog& log, const Cause& cause, std::size_t lines);
/// The changes before the last. The wrong number may well have come from one of these.
std::string earlierChanges(const TraceLog& log, std::span<const Sought> sought);

/// The failures, of which the later get only their messages once there are `lines` lines.
std::string failuresText(const Replay& replay, bool color = false, std::optional<std::size_t> lines = {});

}  // namespace rondel::detail
