#pragma once

#include <rondel/core/registry.hpp>
#include <string>

namespace rondel {

/// A JSON Schema (draft 7) of library and scenario files, which gives an editor the registry's names, docs and ranges.
/// It describes the clean form: the loader also takes quoted numbers and stray letter case.
std::string jsonSchema(const Registry& registry);

}  // namespace rondel
