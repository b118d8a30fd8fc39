#include "values/edits.hpp"

#include <algorithm>
#include <rondel/core/detail/description.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/prefab.hpp>

#include "format.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

using Op = Edit::Op;
using Kind = FieldType::Kind;

bool hasOperator(Json json) {
  if (!json.isObject()) return false;
  for (const Json member : json) {  // NOLINT(readability-use-anyofallof): a Json is no standard range.
    if (trimmed(member.key()).starts_with('$')) return true;
  }
  return false;
}

Edit readArithmetic(Json json, const Field& field, const Reader& reader) {
  const auto [add, multiply] = reader.keys(json, "an edit of a number", "$add", "$multiply");
  if (add && multiply) {
    reader.report().error(json.place(),
                          "give $add or $multiply, not both: the order of keys never counts, and here it would");
    return {};
  }
  const Json operand = add ? add : multiply;
  const std::optional<Value> number = reader.number(operand, field.name.view());
  return number ? Edit{add ? Op::add : Op::multiply, operand.keyPlace(), *number} : Edit{};
}

Edit readListEdit(Json json, const Field& field, const FieldType& type, const ValueReader& values) {
  const auto [append, remove] = values.reader().keys(json, "an edit of a list", "$append", "$remove");
  Edit edit{Op::each, json.place()};
  for (const auto& [items, op] : {std::pair(remove, Op::remove), std::pair(append, Op::append)}) {
    if (!values.reader().isList(items, op == Op::append ? "$append" : "$remove")) continue;
    for (const Json item : items) {
      if (const auto value = values.read(item, field, *type.item)) edit.parts.push_back({op, item.place(), *value});
    }
  }
  return edit;
}

Edit readEdit(Json json, const Field& field, const FieldType& type, const ValueReader& values);

Edit readRecordEdit(Json json, const TypeInfo& record, const ValueReader& values) {
  Edit merge{.op = Op::merge, .place = json.place(), .record = &record};
  for (const Json member : json) {
    const Field* own = matchField(values.reader(), record, member.key(), member.keyPlace());
    if (own == nullptr) return {};
    if (const auto earlier = std::ranges::find(merge.parts, own->name.view(), &Edit::key); earlier != merge.parts.end())
      values.reader().duplicate(member, own->name.view(), earlier->place);
    merge.parts.push_back(readEdit(member, *own, *own->type, values));
    merge.parts.back().key = own->name.view();
  }
  return merge;
}

Edit readEdit(Json json, const Field& field, const FieldType& type, const ValueReader& values) {
  if (type.kind == Kind::optional && !json.isNull()) return readEdit(json, field, *type.item, values);
  if (type.isNumber() && json.isObject() && json.size() != 0) return readArithmetic(json, field, values.reader());
  if (hasOperator(json)) {
    if (type.kind == Kind::list) return readListEdit(json, field, type, values);
    values.report().error(json.place(),
                          formatted("{} is {}: $add and $multiply edit a number, $append and $remove a list",
                                    field.name.view(), type.str()));
    return {};
  }
  if (type.kind == Kind::record && json.isObject()) return readRecordEdit(json, type.record(), values);
  if (type.kind == Kind::map && json.isObject()) {
    Edit merge{Op::merge, json.place()};
    for (const Json member : json) {
      values.noteKey(json, member, field);
      merge.parts.push_back(member.isNull() ? Edit{Op::erase, member.keyPlace()}
                                            : readEdit(member, field, *type.item, values));
      merge.parts.back().key = member.key();
    }
    return merge;
  }
  const std::optional<Value> value = values.read(json, field, type);
  return value ? Edit{Op::set, json.place(), *value} : Edit{};
}

}  // namespace

void readPriorities(Json json, ComponentEdit& edit, const Reader& reader) {
  if (!reader.isObject(json, "$priority")) return;
  Names handled;
  for (const HandlerInfo& handler : edit.type->handlers) {
    if (!handler.pass && !handled.find(handler.keyword.view())) handled.add(handler.keyword.view());
  }
  for (const Json member : json) {
    const std::optional<std::size_t> known =
        reader.lookUp(member.key(), member.keyPlace(), handled, {NameKind::keyword});
    const std::string_view keyword = known ? handled.all()[*known] : member.key();
    const std::optional<int> priority = reader.priority(member);
    const auto earlier =
        std::ranges::find_if(edit.priorities, [&](const auto& other) { return other.moved.keyword == keyword; });
    if (std::string fault = priorityFault(*edit.type, keyword); !fault.empty()) {
      reader.report().error(member.keyPlace(), std::move(fault));
    } else if (earlier != edit.priorities.end()) {
      reader.duplicate(member, keyword, earlier->place);
    } else if (priority) {
      edit.priorities.push_back({{keyword, *priority}, member.keyPlace()});
    }
  }
}

ComponentNames::ComponentNames(const Registry& registry, bool complete)
    : types_(registry.components().begin(), registry.components().end()), complete_(complete) {
  const bool anyIsReplaced = !replacedComponents(registry).empty();
  for (const TypePtr& type : types_) {
    names_.add(type->name.view());
    if (std::string fault = anyIsReplaced ? replacedNeed(registry, *type) : ""; !fault.empty())
      unusable_.emplace(type->name, std::move(fault));
  }
}

TypePtr ComponentNames::component(const Reader& reader, std::string_view typed, Place place) const {
  const auto found = complete_ ? reader.match(typed, place, names_, "component", {NameKind::component})
                               : reader.lookUp(typed, place, names_, {NameKind::component});
  if (!found) return nullptr;
  if (const auto fault = unusable_.find(types_[*found]->name); fault != unusable_.end())
    reader.report().error(place, fault->second);
  return types_[*found];
}

ComponentEdit readComponentEdit(TypePtr type, Place place, Json fields, const ValueReader& values) {
  const Reader& reader = values.reader();
  ComponentEdit edit{std::move(type), place};
  if (!reader.isObject(fields, edit.type->name.view())) return edit;
  edit.fields.reserve(fields.size());
  for (const Json member : fields) {
    if (trimmed(member.key()).starts_with('$') &&
        reader.lookUp(member.key(), member.keyPlace(), Names({{"$priority"}}))) {
      readPriorities(member, edit, reader);
      continue;
    }
    const Field* field = matchField(reader, *edit.type, member.key(), member.keyPlace());
    if (field == nullptr) {
      edit.flawed = true;
      continue;
    }
    const auto index = static_cast<std::size_t>(field - edit.type->fields.data());
    if (const auto earlier = std::ranges::find(edit.fields, index, &ComponentEdit::OfField::field);
        earlier != edit.fields.end()) {
      reader.duplicate(member, field->name.view(), earlier->place);
    } else {
      edit.fields.push_back({index, member.keyPlace(), readEdit(member, *field, *field->type, values)});
    }
  }
  return edit;
}

Edits readEdits(Json components, const ComponentNames& names, const ValueReader& values) {
  Edits edits;
  if (!values.reader().isObject(components, "the components")) return edits;
  edits.reserve(components.size());
  for (const Json member : components) {
    TypePtr type = names.component(values.reader(), member.key(), member.keyPlace());
    if (!type) {
      edits.push_back({.place = member.keyPlace()});
    } else if (const auto earlier = std::ranges::find(edits, type, &ComponentEdit::type); earlier != edits.end()) {
      values.reader().duplicate(member, type->name.view(), earlier->place);
    } else if (member.isNull()) {
      edits.push_back({.type = std::move(type), .place = member.keyPlace(), .removes = true});
    } else {
      edits.push_back(readComponentEdit(std::move(type), member.keyPlace(), member, values));
    }
  }
  return edits;
}

}  // namespace rondel::detail
