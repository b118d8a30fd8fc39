#pragma once

#include <cstdint>

namespace rondel::detail {

/// About how much memory this thread's new symbols have taken so far. None of it is ever freed.
std::uint64_t bytesInternedByThread();

}  // namespace rondel::detail
