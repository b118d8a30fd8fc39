#pragma once

#include <cstdint>

namespace rondel::detail {

/// What a name in a file stands for. Where names of one kind belong to something else, the comment says to what.
enum class NameKind : std::uint8_t {
  syntax,  // A key of the format, or a word of the language.
  component,
  field,  // A component or a struct.
  keyword,
  value,  // A keyword.
  prefab,
  function,
  argument,  // A function.
  local,     // A file.
  table,
  key,  // A key or a column of a table.
  choices,
  choice,     // Some named choices.
  word,       // An open set, such as "element".
  term,       // A stat.
  entity,     // A scenario's file.
  parameter,  // A scenario's file.
  measure,    // A scenario's file.
};

}  // namespace rondel::detail
