#pragma once

#include <cstdint>
#include <rondel/components.hpp>
#include <string_view>

#include "support/kit.hpp"

/// Tries one input. Anything but a return or a `LoadError` is a finding.
void tryInput(const rondel::Registry& registry, std::string_view text);
