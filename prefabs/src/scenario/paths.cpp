#include "scenario/paths.hpp"

#include <rondel/core/detail/spelling.hpp>
#include <utility>

#include "format.hpp"

namespace rondel::detail {
namespace {

using Kind = FieldType::Kind;

constexpr std::size_t mostEntitiesOnPath = 64;

}  // namespace

PathReader::PathReader(Json member, const ComponentNames& components, const ValueReader& values, Scenario::Path& path)
    : place_(member.keyPlace()), rest_(member.key()), components_(&components), values_(&values), path_(&path) {
  path.path = member.key();
}

bool PathReader::fail(std::string message) const {
  values_->report().error(place_, std::move(message));
  return false;
}

std::string_view PathReader::takeWord(bool whole) {
  const std::size_t dot = whole ? std::string_view::npos : rest_.find('.');
  const std::string_view word = rest_.substr(0, dot);
  ended_ = dot == std::string_view::npos;
  rest_.remove_prefix(ended_ ? rest_.size() : dot + 1);
  return word;
}

bool PathReader::fromName(std::string_view name) {
  path_->entity = values_->entity(name, place_);
  return path_->entity && (ended_ || fromEntity());
}

bool PathReader::fromEntity() {
  field = nullptr;
  const TypePtr component = components_->component(values_->reader(), takeWord(), place_);
  if (!component) return false;
  path_->component = component->name;
  if (ended_) return true;
  const Field* own = matchField(values_->reader(), *component, takeWord(), place_);
  return own != nullptr && fromField(*own);
}

bool PathReader::fromField(const Field& start) {
  path_->field = start.name;
  field = &start;
  for (type = start.type; !ended_;) {
    if (type->kind == Kind::entity) {
      if (path_->through.size() == mostEntitiesOnPath)
        return fail(formatted("a path goes through no more than {} entities", mostEntitiesOnPath));
      path_->through.push_back(std::exchange(static_cast<Scenario::Hop&>(*path_), {}));
      return fromEntity();
    }
    if (!inward()) return false;
  }
  return true;
}

bool PathReader::goesOnFromEntity() const {
  const std::size_t dot = rest_.find('.');
  const std::string_view after = dot != std::string_view::npos ? rest_.substr(dot + 1) : "";
  return components_->has(after.substr(0, after.find('.')));
}

bool PathReader::inward() {
  if (type->kind == Kind::record) {
    field = matchField(values_->reader(), type->record(), takeWord(), place_);
    if (field == nullptr) return false;
    path_->keys.push_back(field->name.str());
    type = field->type;
    return true;
  }
  if (type->item == nullptr)
    return fail(formatted("{} is {}, so the path cannot go on after it", field->name.view(), type->str()));
  const FieldType& container = *std::exchange(type, type->item);
  if (container.kind == Kind::optional) return true;
  const bool isLast =
      type->item == nullptr && type->kind != Kind::record && (type->kind != Kind::entity || !goesOnFromEntity());
  const std::string_view key = takeWord(container.kind == Kind::map && isLast);
  if (container.kind == Kind::list &&
      (key.empty() || key.size() > 9 || key.find_first_not_of("0123456789") != std::string_view::npos))
    return fail(formatted("{} is a list: go on with an item's number, from 0, not {}", field->name.view(), quote(key)));
  if (NameLog* log = values_->report().log; log != nullptr && container.kind == Kind::map)
    log->mentionText(key, place_, *field, true);
  path_->keys.emplace_back(key);
  return true;
}

std::optional<Scenario::Set::Item> readAssignment(Json member, const ComponentNames& components,
                                                  const ValueReader& values) {
  Scenario::Set::Item item;
  PathReader path(member, components, values, item);
  if (!path.fromName(path.takeWord())) return std::nullopt;
  if (path.field == nullptr) {
    path.fail(formatted("{} is not a whole field, such as hero.Life.health", quote(item.path)));
    return std::nullopt;
  }
  const std::optional<Value> value = values.read(member, *path.field, *path.type);
  item.value = value.value_or(Value());
  return value ? std::optional(item) : std::nullopt;
}

}  // namespace rondel::detail
