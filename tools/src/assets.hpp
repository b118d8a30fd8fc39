#pragma once

#include <string_view>

namespace rondel::detail {

/// A file of tools/assets, as it was at build time.
std::string_view asset(std::string_view name);

}  // namespace rondel::detail
