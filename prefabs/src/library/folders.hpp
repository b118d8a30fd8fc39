#pragma once

#include <rondel/prefabs/files.hpp>

#include "text/report.hpp"

namespace rondel::detail {

/// The files that one path stands for. `from` is the include that names it, if any.
Paths expandPath(const std::filesystem::path& path, Place from, Report& report, FileWatch* watch);

/// The same for every name of one file.
std::filesystem::path identityOf(const std::filesystem::path& path);

}  // namespace rondel::detail
