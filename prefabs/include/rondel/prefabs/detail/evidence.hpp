#pragma once

#include <optional>
#include <rondel/core/value.hpp>
#include <vector>

namespace rondel::detail {

/// How the condition of a `check` step came to its result.
struct Evidence {
  /// A field, a whole component if `field` is empty, or an entity with its children if `component` is too.
  struct Read {
    Handle entity{};
    Symbol component{};
    Symbol field{};

    friend bool operator==(const Read&, const Read&) = default;
  };
  /// Where two lists first differ. An item is null if its list has ended.
  struct Mismatch {
    std::size_t item = 0;
    Value left{};
    Value right{};
  };

  /// For each part of the condition, words and values in turn.
  std::vector<std::vector<Value>> parts{};
  /// These two are of the last operand of && that was worked out. Reads are noted only in a preview.
  std::vector<Read> reads{};
  std::optional<Mismatch> mismatch{};
};

}  // namespace rondel::detail
