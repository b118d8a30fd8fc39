#include "scenario/named_fields.hpp"

#include <rondel/core/detail/rule_support.hpp>

namespace rondel::detail {
namespace {

/// `owner` is what stands before `rest`, which starts with a dot.
void addField(std::string_view owner, std::string_view rest, const Names& entities, const Registry& registry,
              Script& script) {
  const std::optional<std::size_t> entity = entities.find(owner);
  if (!entity) return;
  const std::size_t dot = rest.find('.', 1);
  const TypePtr type = dot != std::string::npos ? registry.findComponent(rest.substr(1, dot - 1)) : nullptr;
  const Field* field = type ? type->findField(rest.substr(dot + 1, nameSize(rest.substr(dot + 1)))) : nullptr;
  if (field != nullptr && field->type->isNumber())
    script.namedFields.emplace(static_cast<Script::NameIndex>(*entity), type->name, field->name);
}

}  // namespace

void findNamedFields(Json json, const Names& entities, const Registry& registry, Script& script) {
  if (!json || json.key() == "doc" || json.key() == "load") return;
  if (const std::size_t dot = json.key().find('.'); dot != std::string::npos)
    addField(json.key().substr(0, dot), json.key().substr(dot), entities, registry, script);

  if (json.isList() || json.isObject()) {
    for (const Json item : json) findNamedFields(item, entities, registry, script);
  }
  for (std::string_view code = json.isText() ? json.text() : ""; !code.empty();) {
    const std::size_t size = nameSize(code);
    const bool hasDot = code.substr(size).starts_with('.');
    if (hasDot) addField(code.substr(0, size), code.substr(size), entities, registry, script);
    code.remove_prefix(std::min(size + 1, code.size()));
  }
}

}  // namespace rondel::detail
