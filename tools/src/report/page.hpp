#pragma once

#include <rondel/core/value.hpp>
#include <string>

namespace rondel::detail {

/// The whole HTML file. `data` is the `ReportData` of assets/report/data.js.
std::string reportPage(const Value& data);
/// The HTML page of a study. `data` is what `simulate --json` prints.
std::string studyPage(const Value& data);

}  // namespace rondel::detail
