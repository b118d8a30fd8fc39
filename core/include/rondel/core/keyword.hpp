#pragma once

#include <rondel/core/name.hpp>

namespace rondel {

/// A keyword whose payload is a `P`, or which has only extra values if `P` is left out. It is hashed at compile time:
///
///     inline constexpr rondel::Keyword<Theft> robbed{"robbed"};
template <class P = void>
class Keyword : public Name {
 public:
  using Name::Name;
};

}  // namespace rondel
