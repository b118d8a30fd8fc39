#include "registry/position.hpp"

#include <algorithm>
#include <charconv>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "registry/access.hpp"

namespace rondel {
namespace detail {
namespace {

constexpr Name positionWord = "position";

std::string_view takePart(std::string_view& path) {
  const std::string_view part = path.substr(0, path.find('.'));
  path.remove_prefix(std::min(part.size() + 1, path.size()));
  return part;
}

Axes::Axis fieldOf(const TypeInfo& type, std::string_view name) {
  if (const Field* field = type.findField(name)) return {field->offset, field->type};
  std::vector<std::string_view> names;
  for (const Field& field : type.fields) names.push_back(field.name.view());
  throw Error(formatted("{} has no field {}{}", type.name.view(), quote(name), spellingHint(name, names)));
}

Axes::Axis axisIn(const TypeInfo& component, std::string_view path) {
  Axes::Axis axis = fieldOf(component, takePart(path));
  while (!path.empty() && !axis.type->shared) {
    const std::string_view part = takePart(path);
    std::size_t index = 0;
    const bool isIndex = std::from_chars(part.data(), part.data() + part.size(), index).ec == std::errc();
    Axes::Axis inner;
    if (axis.type->kind == FieldType::Kind::record) inner = fieldOf(axis.type->record(), part);
    if (isIndex && index < axis.type->fixedSize.value_or(0)) inner = {index * axis.type->item->size, axis.type->item};
    if (inner.type == nullptr) throw Error(formatted("{} has no {}", axis.type->str(), quote(part)));
    axis = {axis.offset + inner.offset, inner.type};
  }
  if (!axis.type->isNumber() || axis.type->shared) throw Error("it is no number that lies in the component itself");
  return axis;
}

}  // namespace

PositionFields findPositionFields(const Registry& registry, const Value& names) {
  if (names.items().size() < 2 || names.items().size() > 3)
    throw Error(R"(a position is two or three fields, such as "Pose.x" and "Pose.y")");
  PositionFields fields;
  for (auto* axis = fields.axes.data(); const Value& name : names.items()) {
    try {
      auto path = name.as<std::string_view>();
      const std::string_view owner = takePart(path);
      const TypePtr component = registry.findComponent(owner);
      if (!component) throwUnknownComponent(registry, owner);
      if (component->isLocal) throw Error("its component is local, and nothing that is state may depend on that");
      if (const TypePtr first = std::exchange(fields.component, component); first && first != component)
        throw Error("all must be of one component");
      *axis = axisIn(*component, path);
      if (std::ranges::count(fields.axes, *axis++) != 1) throw Error("it is given twice");
    } catch (const Error& error) {
      throw Error(formatted("{} cannot be part of the position: {}", name.str(), error.what()));
    }
  }
  return fields;
}

const RuleWord* findPosition(const Registry& registry) {
  return findRuleWord(registry, RuleWord::Kind::position, positionWord);
}

}  // namespace detail

void Registry::setPosition(const std::vector<Symbol>& fields) {
  const Value names = Value::List(fields.begin(), fields.end());
  (void)detail::findPositionFields(*this, names);
  detail::addRuleWords(*this,
                       {{.kind = detail::RuleWord::Kind::position, .name = detail::positionWord, .definition = names}});
}

}  // namespace rondel
