#pragma once

#include <cstdint>
#include <rondel/core/handler_options.hpp>

namespace rondel::c {

/// Both throw `Error` unless `of` is a `RONDEL_OF` constant.
HandlerOptions::Scope scopeFromC(std::int32_t of);
HandlerOptions hearingFromC(std::int32_t priority, std::int32_t of, const char* as, bool always);

}  // namespace rondel::c
