#pragma once

// The "stats" of a load's files, and the "modifiers" of their components.

#include "rules/compile/context.hpp"
#include "rules/vm/modifiers.hpp"

namespace rondel::detail::lang {

/// An "of". It is `self` if not given, or wrong.
Scope readScope(Json of, const Reader& reader);

/// A formula may call any file's functions, so stats are registered first and compiled later.
class DefinedStats {
 public:
  DefinedStats(std::span<const Json> sections, const Reader& reader, Registry& registry, bool complete);

  void compileFormulas(const Context& context);

 private:
  struct Uncompiled {
    Json text;
    Symbol stat;
    std::shared_ptr<StatRule> rule;
  };

  std::vector<Uncompiled> formulas_;
};

void compileModifiers(Json modifiers, TypeInfo& component, const Context& context);

}  // namespace rondel::detail::lang
