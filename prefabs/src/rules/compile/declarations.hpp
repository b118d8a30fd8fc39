#pragma once

// The "events" and "components" of a load's files. `sections` has that key's value from each file.

#include <memory>
#include <vector>

#include "rules/compile/checker.hpp"

namespace rondel::detail {

void declareEvents(std::span<const Json> sections, const Reader& reader, Registry& registry);

/// Rules may name components and prefabs of any file, so components are registered first and compiled later.
class DefinedComponents {
 public:
  DefinedComponents(std::span<const Json> sections, const Reader& reader, Registry& registry);

  void compileRules(const RuleContext& context);

 private:
  struct Rule {
    Json condition;
    Json then;
    Json otherwise;
    std::shared_ptr<Program> program;
  };
  struct Component {
    std::shared_ptr<TypeInfo> type;
    Place place;
    /// One for each handler.
    std::vector<Rule> rules;
  };

  bool mayDefine(Json member, const Registry& registry) const;
  TypePtr define(Json member, const Registry& registry);
  void readRule(Json json, const Registry& registry, TypeInfo& type, std::vector<Rule>& rules) const;

  Reader reader_;
  std::vector<Component> components_;
  Names names_;
};

}  // namespace rondel::detail
