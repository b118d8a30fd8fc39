#pragma once

#include <rondel/tools/trace_log.hpp>
#include <span>

namespace rondel::detail {

/// Some of a log's lines, by their indexes, as `TraceLog::str` shows them. A line gets its time if that is not the time
/// of the one before, or for the first, `time`.
std::string traceText(const TraceLog& log, std::span<const std::size_t> chosen, double time);

/// A dispatch's values: "amount 5", "reflected".
std::vector<std::string> valueTexts(const TraceLog& log, const TraceLine& dispatch);

}  // namespace rondel::detail
