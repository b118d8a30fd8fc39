#pragma once

#include <rondel/tools/trace_log.hpp>
#include <span>

namespace rondel::detail {

/// Lines of a log that start with a dispatch, as the page's `Line`s.
Value::List traceData(const TraceLog& log, std::span<const TraceLine> lines);

}  // namespace rondel::detail
