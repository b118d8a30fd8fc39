#pragma once

// The "events" and "components" of a load's files. `sections` has that key's value from each file.

#include <memory>
#include <vector>

#include "rules/compile/context.hpp"
#include "rules/vm/rule_steps.hpp"
#include "values/words.hpp"

namespace rondel::detail::lang {

void declareEvents(std::span<const Json> sections, const Reader& reader, Words& words, Registry& registry);

/// Rules may name components and prefabs of any file, so components are registered first and compiled later.
class DefinedComponents {
 public:
  DefinedComponents(std::span<const Json> sections, const Reader& reader, Words& words, Registry& registry);

  void compileRules(const Context& context);

 private:
  struct Uncompiled {
    Place place;
    Json condition;
    Json then;
    Json otherwise;
    std::shared_ptr<Rule> rule;
  };
  struct Component {
    std::shared_ptr<TypeInfo> type;
    Place place;
    /// One for each handler.
    std::vector<Uncompiled> rules;
    Json modifiers;
  };

  bool mayDefine(Json member, const Registry& registry) const;
  TypePtr define(Json member, const Registry& registry);
  void readRule(Json json, const Registry& registry, TypeInfo& type, std::vector<Uncompiled>& rules) const;
  void readHearing(Json of, Json as, const EventInfo* event, HandlerInfo& handler) const;
  [[nodiscard]] Every readPeriod(Json every, const TypeInfo& type) const;

  Reader reader_;
  Words* words_;
  std::vector<Component> components_;
  Names names_;
};

}  // namespace rondel::detail::lang
