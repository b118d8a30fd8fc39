#pragma once

// Patches of components, tables and functions. `sections` has one top-level key's value from each file.

#include "text/reader.hpp"

namespace rondel::detail {

enum class Patched : std::uint8_t { component, table, function };

/// One section with all the definitions, each as its patches leave it. Null if there is no patch. It reports what is
/// wrong with a patch; but one that has nothing to patch only if the load `isComplete`.
std::unique_ptr<Document> joinPatches(std::span<const Json> sections, Patched what, const Reader& reader,
                                      bool isComplete);

/// Notes each value that patches in two files both set. It serves for prefabs too.
void noteRivalPatches(std::span<const Json> sections, bool areTables, Report& report);

}  // namespace rondel::detail
