#include "library/draft.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/values.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

using Op = Edit::Op;

/// Judges the edits that need something to be there.
struct Judge {
  /// Null if they are not to be judged.
  Report* report = nullptr;
  const ComponentEdit* edit = nullptr;
  std::set<std::string>* patchedAway = nullptr;

  void removed(std::string_view what) const {
    if (edit != nullptr && edit->isPatch) patchedAway->insert(formatted("{} {}", edit->type->name.view(), what));
  }

  /// A patch may have taken it, or its whole component. And a sheet's "no" says only how things should end up.
  [[nodiscard]] bool minds(std::string_view what, Place place) const {
    if (report == nullptr || (place.source != nullptr && place.source->cells)) return false;
    const std::string component = edit->type->name.str() + ' ';
    return !patchedAway->contains(component) && !patchedAway->contains(component + std::string(what));
  }
};

Value applyEdit(const Value& old, const Edit& edit, const Field& field, const Judge& judge);

Value applyToMap(const Value& old, const Edit& edit, const Field& field, const Judge& judge) {
  std::map<std::string_view, Value> entries(old.entries().begin(), old.entries().end());
  for (const Edit& part : edit.parts) {
    const bool needsOld = part.op == Op::erase || part.op == Op::add || part.op == Op::multiply;
    if (needsOld && !entries.contains(part.key)) {
      if (!judge.minds(field.name.str() + ' ' + part.key, part.op == Op::erase ? part.place : Place())) continue;
      std::vector<std::string_view> keys;
      for (const auto& entry : old.entries()) keys.emplace_back(entry.first);
      judge.report->error(part.place, formatted("cannot {} {} in {}: no parent gives that key{}",
                                                part.op == Op::erase ? "remove" : "change", quote(part.key),
                                                field.name.view(), judge.report->hint(part.key, keys)));
    } else if (part.op == Op::erase) {
      entries.erase(part.key);
      judge.removed(field.name.str() + ' ' + part.key);
    } else if (part.op != Op::broken) {
      entries[part.key] = applyEdit(entries[part.key], part, field, judge);
    }
  }
  return Value::Map(entries.begin(), entries.end());
}

Value applyToRecord(const Value& old, const Edit& edit, const Judge& judge) {
  const Value before = old.isNull() ? defaultsOf(*edit.record) : old;
  Value::Map entries;
  for (const Field& field : edit.record->fields) {
    Value value = *before.find(field.name.view());
    // One that has had no value of its own goes on following.
    if (!field.follows.empty() && value == *before.find(field.follows.view()))
      value = std::ranges::find(entries, field.follows.view(), &Value::Map::value_type::first)->second;
    const auto part = std::ranges::find(edit.parts, field.name.view(), &Edit::key);
    const bool isEdited = part != edit.parts.end() && part->op != Op::broken;
    entries.emplace_back(field.name.view(), isEdited ? applyEdit(value, *part, field, judge) : value);
  }
  return entries;
}

Value applyToList(const Value& old, const Edit& edit, const Field& field, const Judge& judge) {
  Value::List items = old.items();
  for (const Edit& part : edit.parts) {
    if (part.op == Op::append) {
      items.push_back(part.value);
    } else if (std::erase(items, part.value) != 0) {
      judge.removed(field.name.str() + ' ' + part.value.str());
    } else if (std::ranges::count(old.items(), part.value) == 0 &&
               judge.minds(field.name.str() + ' ' + part.value.str(), {})) {
      judge.report->error(part.place, formatted("cannot remove {} from {}: no parent gives that item", part.value.str(),
                                                field.name.view()));
    }
  }
  return items;
}

Value applyEdit(const Value& old, const Edit& edit, const Field& field, const Judge& judge) {
  switch (edit.op) {
    case Op::add:
      return old.as<double>() + edit.value.as<double>();
    case Op::multiply:
      return old.as<double>() * edit.value.as<double>();
    case Op::merge:
      return edit.record != nullptr ? applyToRecord(old, edit, judge) : applyToMap(old, edit, field, judge);
    case Op::each:
      return applyToList(old, edit, field, judge);
    default:
      return edit.value;
  }
}

bool nearly(double a, double b) { return std::abs(a - b) <= 1e-9 * std::max(1.0, std::min(std::abs(a), std::abs(b))); }

/// Rounding in `$add` and `$multiply` must not make 10 × 1.1 a fraction, or 0.3 - 0.1 - 0.2 negative.
Value snapped(const Value& value, const Field& field, const FieldType& type) {
  if (type.kind == FieldType::Kind::optional) return value.isNull() ? value : snapped(value, field, *type.item);
  if (type.valueKind() == Value::Kind::map) {
    Value::Map entries = value.entries();
    for (auto& [key, item] : entries) {
      const Field* own = type.item == nullptr ? type.record().findField(key) : nullptr;
      item = own != nullptr ? snapped(item, *own, *own->type) : snapped(item, field, *type.item);
    }
    return entries;
  }
  if (!type.isNumber()) return value;
  const auto number = value.as<double>();
  double wanted = std::clamp(number, field.min, field.max);
  if (type.kind == FieldType::Kind::integer) wanted = std::round(wanted);
  return wanted != number && nearly(wanted, number) ? Value(wanted) : value;
}

std::size_t indexOf(const TypeInfo& type, Symbol field) {
  return static_cast<std::size_t>(type.findField(field) - type.fields.data());
}

std::string ownerInMessage(std::string_view owner) {
  return owner.empty() ? "this step" : "the prefab " + quote(owner);
}

}  // namespace

void Draft::apply(const Edits& edits, Report* report) {
  const bool unsure = incomplete_;
  if (unsure) report = nullptr;
  for (const ComponentEdit& edit : edits) {
    if (!edit.type) {
      incomplete_ = true;
      continue;
    }
    auto found = std::ranges::find(components_, edit.type,
                                   [](const auto& component) -> const TypePtr& { return component->type; });
    if (edit.removes) {
      const Judge judge{report, &edit, &patchedAway_};
      if (found != components_.end()) {
        components_.erase(found);
        judge.removed("");
      } else if (report != nullptr && judge.minds("", edit.place)) {
        // `minds` looks at `report` too, but g++ 12 at -O3 does not see that, and warns.
        report->error(edit.place, formatted("cannot remove {}: no parent gives that component. Write {{}} to attach it",
                                            edit.type->name.view()));
      }
      continue;
    }
    if (found == components_.end()) {
      found = components_.insert(
          found, std::make_shared<Component>(Component{edit.type, std::vector<Setting>(edit.type->fields.size()), {}}));
    } else if (found->use_count() > 1) {
      *found = std::make_shared<Component>(**found);
    }
    (*found)->unsure = unsure;
    applyFields(**found, edit, report);
  }
}

void Draft::applyFields(Component& component, const ComponentEdit& edit, Report* report) {
  component.flawed = component.flawed || edit.flawed;
  ++component.turns;
  for (const auto& [index, place, change] : edit.fields) {
    const Field& field = component.type->fields[index];
    Setting& setting = component.settings[index];
    if (change.op == Op::broken) {
      component.flawed = true;
      continue;
    }
    setting.place = change.place;
    setting.turn = component.turns;
    setting.computed = change.op != Op::set;
    if (setting.computed && !setting.value && !field.follows.empty()) {
      setting.waiting.push_back(&change);
    } else {
      setting.value = applyEdit(setting.value.value_or(field.initial), change, field,
                                {component.flawed ? nullptr : report, &edit, &patchedAway_});
      setting.waiting.clear();
    }
  }
  for (const ComponentEdit::OfPriority& change : edit.priorities) {
    std::erase_if(component.priorities, [&](const Priority& moved) { return moved.keyword == change.moved.keyword; });
    component.priorities.push_back(change.moved);
  }
}

std::vector<Value> Draft::valuesOf(const Component& component) {
  const TypeInfo& type = *component.type;
  std::vector<Value> values;
  values.reserve(type.fields.size());
  for (const Field& field : type.fields) {
    const Setting& setting = component.settings[values.size()];
    Value value = setting.value.value_or(field.follows.empty() ? field.initial : values[indexOf(type, field.follows)]);
    // A file's default has been brought within its range.
    if (setting.turn == 0 && !field.follows.empty() && !type.definition.isNull() &&
        value == type.field(field.follows).initial)
      value = field.initial;
    for (const Edit* change : setting.waiting) value = applyEdit(value, *change, field, {});
    values.push_back(setting.computed ? snapped(value, field, *field.type) : value);
  }
  return values;
}

void Draft::check(const Component& component, std::vector<Value>& values, std::string_view owner, Report& report) {
  const TypeInfo& type = *component.type;
  for (std::size_t index = 0; index < values.size() && !component.flawed; ++index) {
    const Field& field = type.fields[index];
    const Setting* blamed = &component.settings[index];
    const auto blameLater = [&](Symbol other) {
      const Setting& setting = component.settings[indexOf(type, other)];
      if (setting.turn > blamed->turn) blamed = &setting;
    };
    const bool followed = !blamed->value && !field.follows.empty();
    if (followed) blameLater(field.follows);

    std::string fault = blamed->turn != 0 && (blamed->computed || followed) ? field.fault(values[index]) : "";
    if (fault.empty() && !field.atMost.empty()) {
      const Value& limit = values[indexOf(type, field.atMost)];
      blameLater(field.atMost);
      if (values[index].as<double>() <= limit.as<double>() || blamed->turn == 0) continue;
      if (nearly(values[index].as<double>(), limit.as<double>())) values[index] = limit;
      fault = faultWithin(field, values[index], limit);
    }
    if (fault.empty()) continue;
    report.error(blamed->place,
                 formatted("in {}, {}.{} {}", ownerInMessage(owner), type.name.view(), field.name.view(), fault));
    component.flawed = true;
  }
}

std::vector<Prefab::Part> Draft::finish(std::string_view owner, Report& report, Place whole) const {
  std::vector<std::string> lacking;
  std::vector<Prefab::Part> parts;
  parts.reserve(components_.size());
  for (const auto& component : components_) {
    std::vector<Value> values = valuesOf(*component);
    if (!component->unsure) check(*component, values, owner, report);
    Instance instance(component->type);
    for (std::size_t index = 0; index < values.size() && !component->unsure && !component->flawed; ++index) {
      const Field& field = component->type->fields[index];
      if (field.required && component->settings[index].turn == 0)
        lacking.push_back(formatted("{}.{}", component->type->name.view(), field.name.view()));
      if (component->settings[index].turn != 0 || !field.follows.empty()) field.write(instance.data(), values[index]);
    }
    parts.push_back({std::move(instance), component->priorities});
  }
  if (!lacking.empty() && !incomplete_)
    report.error(whole, formatted("{} gives no value to {}, which {} required", ownerInMessage(owner),
                                  joined(lacking, " or "), lacking.size() == 1 ? "is" : "are"));
  return parts;
}

std::vector<Value> Draft::values(const TypeInfo& type) const {
  return valuesOf(**std::ranges::find(components_, &type, [](const auto& component) { return component->type.get(); }));
}

}  // namespace rondel::detail
