#pragma once

// IWYU pragma: begin_exports
#include <rondel/core/entity.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/event.hpp>
#include <rondel/core/events.hpp>
#include <rondel/core/registry.hpp>
#include <rondel/core/shared.hpp>
#include <rondel/core/spec.hpp>
#include <rondel/core/trace.hpp>
#include <rondel/core/world.hpp>
// IWYU pragma: end_exports
