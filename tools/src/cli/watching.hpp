#pragma once

#include <functional>

#include "cli/commands.hpp"

namespace rondel::detail {

/// Does the work now, and again whenever a file that it has watched is saved. It shows an `Error`, and goes on.
Status onEachSave(const Request& request, Console& console, const std::function<void(FileWatch&)>& work);

}  // namespace rondel::detail
