#pragma once

#include "rules/compile/context.hpp"
#include "rules/compile/words.hpp"

namespace rondel::detail::lang {

/// The "tables" and "functions" of a load's files. Each list has that key's value from each file. Functions may name
/// what any file defines, so all are registered first and compiled later.
class DefinedWords {
 public:
  DefinedWords(std::span<const Json> tables, std::span<const Json> functions, const Reader& reader, Registry& registry);

  /// Each after those that it calls.
  void compileFunctions(const Context& context);

 private:
  struct Pending {
    std::shared_ptr<Function> function;
    Json member;
    Json statements;
    Json returns;
    bool isReached = false;
  };

  RuleWord readFunction(Json member, const Registry& registry);
  void readParameter(Json text, const Registry& registry, Function& function) const;
  /// Adds the numbers of the functions whose names stand before a bracket in this code.
  void findCalls(Json code, std::vector<std::size_t>& found) const;

  Reader reader_;
  std::vector<Pending> functions_;
  Names names_;
};

}  // namespace rondel::detail::lang
