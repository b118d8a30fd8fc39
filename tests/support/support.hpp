#pragma once

#include <rondel/components.hpp>
#include <rondel/core.hpp>
#include <string>
#include <string_view>
#include <vector>

// Catch2 2 or 3.
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

namespace test {

using Strings = std::vector<std::string>;

rondel::Registry standardRegistry();

/// The message of the `E` that `action` throws.
template <class E = rondel::Error, class Action>
std::string errorOf(Action action) {
  try {
    action();
  } catch (const E& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

/// Checks that `text` holds each of the parts, in this order.
void expectParts(const std::string& text, const Strings& parts);

/// The components of an entity's chain.
Strings chainOf(rondel::Entity entity, rondel::Name keyword);

}  // namespace test
