#pragma once

// The "events" and "components" of a load's files.

#include <memory>
#include <vector>

#include "library/file_set.hpp"
#include "rules/compile/checker.hpp"

namespace rondel::detail {

void declareEvents(const FileSet& files, const Reader& reader, Registry& registry);

/// Rules may name components and prefabs of any file, so components are registered first and compiled later.
class DefinedComponents {
 public:
  DefinedComponents(const FileSet& files, const Reader& reader, Registry& registry);

  void compileRules(RuleContext context);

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
