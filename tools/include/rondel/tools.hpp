#pragma once

// IWYU pragma: begin_exports
#include <rondel/compare.hpp>
#include <rondel/components.hpp>
#include <rondel/prefabs.hpp>
#include <rondel/tools/cli.hpp>
#include <rondel/tools/inspect.hpp>
#include <rondel/tools/recorder.hpp>
#include <rondel/tools/replay.hpp>
#include <rondel/tools/trace_log.hpp>
// IWYU pragma: end_exports
