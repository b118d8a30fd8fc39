#include "scenario/expectations.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

using Kind = FieldType::Kind;

class ExpectationReader {
 public:
  ExpectationReader(Json member, const ComponentNames& components, const ValueReader& values)
      : json_(member), rest_(member.key()), components_(&components), values_(&values), reader_(values.reader()) {
    result.where = member.keyPlace().location();
    result.path = member.key();
  }

  bool read(const std::optional<LastDispatch>& last) {
    const std::string_view first = takeWord();
    if (folded(first) == "event") {
      (void)reader_.lookUp(first, place(), Names({{"event"}}));
      return readEvent(last);
    }
    result.entity = values_->entity(first, place());
    if (!result.entity) return false;
    if (ended_) return readFlag("whether it is alive");

    const TypePtr type = components_->component(reader_, takeWord(), place());
    if (!type) return false;
    result.component = type->name;
    if (ended_) return readFlag("whether it has the component");
    const Field* field = matchField(reader_, *type, takeWord(), place());
    return field != nullptr && readField(*field);
  }

  Scenario::Expectation result;

 private:
  [[nodiscard]] Place place() const { return json_.keyPlace(); }

  bool fail(std::string message) {
    reader_.report().error(place(), std::move(message));
    return false;
  }

  /// With `whole`, all the rest: the last key of a path may have dots in it.
  std::string_view takeWord(bool whole = false) {
    const std::size_t dot = whole ? std::string_view::npos : rest_.find('.');
    const std::string_view word = rest_.substr(0, dot);
    ended_ = dot == std::string_view::npos;
    rest_.remove_prefix(ended_ ? rest_.size() : dot + 1);
    return word;
  }

  bool accept(const std::optional<Value>& value) {
    result.value = value.value_or(Value());
    return value.has_value();
  }

  bool readFlag(std::string_view meaning) {
    return accept(reader_.boolean(json_, formatted("{}, which says {},", quote(result.path), meaning)));
  }

  bool readRange() {
    const std::size_t errors = reader_.report().errors();
    const auto [min, max] = reader_.keys(json_, "a range", "min", "max");
    if (const auto low = reader_.number(min, "min")) result.min = low->as<double>();
    if (const auto high = reader_.number(max, "max")) result.max = high->as<double>();
    if (reader_.report().errors() != errors) return false;
    if (!result.min && !result.max) return fail(R"(a range needs "min", "max" or both)");
    return !result.min || !result.max || *result.min <= *result.max ||
           fail("this range has its min above its max, so nothing could match it");
  }

  bool readField(const Field& field) {
    result.field = field.name;
    const FieldType* type = field.type;
    for (; !ended_; type = type->item) {
      if (type->item == nullptr)
        return fail(formatted("{} is {}, so the path cannot go on after it", field.name.view(), type->str()));
      const std::string_view key = takeWord(type->kind == Kind::map && type->item->item == nullptr);
      if (type->kind == Kind::list &&
          (key.empty() || key.size() > 9 || key.find_first_not_of("0123456789") != std::string_view::npos)) {
        return fail(
            formatted("{} is a list: go on with an item's number, from 0, not {}", field.name.view(), quote(key)));
      }
      result.keys.emplace_back(key);
    }
    if (json_.isNull() && !result.keys.empty()) return true;  // There is no such key.
    if (json_.isObject() && type->isNumber()) return readRange();
    return accept(values_->readAny(json_, field, *type));
  }

  bool readStoppedBy() {
    result.field = "stoppedBy";
    if (!ended_) return fail("event.stoppedBy is a name, so the path cannot go on after it");
    if (json_.isNull()) return true;
    if (!json_.isText()) reader_.mismatch(json_, "event.stoppedBy", "a component's name, or null");
    if (!json_.isText()) return false;
    if (json_.text() == "listener") return accept(json_.value());
    const TypePtr type = components_->component(reader_, json_.text(), json_.place());
    return type && accept(type->name);
  }

  /// A value that nothing declares. The step may have given it, or a handler may set it.
  bool readExtra(std::string_view name, const Value* given) {
    result.field = name;
    while (!ended_) result.keys.emplace_back(takeWord());
    const Value::Kind kind = given != nullptr && result.keys.empty() ? given->kind() : Value::Kind::null;
    if (kind == Value::Kind::number && !json_.isObject()) return accept(reader_.number(json_, result.path));
    if (kind == Value::Kind::boolean) return accept(reader_.boolean(json_, result.path));
    const auto isEnd = [](const auto& entry) { return entry.first == "min" || entry.first == "max"; };
    const Value value = json_.value();
    if (json_.isObject() && kind != Value::Kind::map &&
        (kind == Value::Kind::number || std::ranges::any_of(value.entries(), isEnd)))
      return readRange();
    return accept(value);
  }

  bool readEvent(const std::optional<LastDispatch>& last) {
    if (!last) return fail("\"event\" is the last dispatch step's, and there has been none");
    if (ended_) return fail("say which value of the event: event.dealt, say, or event.stoppedBy");
    if (last->flawed) return false;
    Names names = valueNames(last->event);
    names.add("stoppedBy");
    for (const Payload::Entry& entry : last->data) {
      if (!names.find(entry.name.view())) names.add(entry.name.view());
    }

    std::string_view name = takeWord();
    if (const auto known = reader_.lookUp(name, place(), names)) {
      name = names.all()[*known];
    } else if (const std::string_view likely = likelySpelling(name, names.all()); !likely.empty()) {
      return fail(formatted("the event has no value {}; did you mean {}?", quote(name), quote(likely)));
    } else {
      reader_.report().warning(
          place(),
          formatted("nothing declares or sends the value {}: it is zero unless a handler sets it", quote(name)));
    }
    if (name == "stoppedBy") return readStoppedBy();
    const Field* field = last->event != nullptr ? last->event->findValue(name) : nullptr;
    return field != nullptr ? readField(*field) : readExtra(name, last->data.find(name));
  }

  Json json_;
  std::string_view rest_;
  bool ended_ = false;
  const ComponentNames* components_;
  const ValueReader* values_;
  Reader reader_;
};

}  // namespace

std::optional<Scenario::Set::Item> readAssignment(Json member, const ComponentNames& components,
                                                  const ValueReader& values) {
  const std::string_view path = member.key();
  const Place place = member.keyPlace();
  if (std::ranges::count(path, '.') != 2) {
    values.report().error(place, formatted("{} is not a whole field, such as hero.Life.health", quote(path)));
    return std::nullopt;
  }
  const std::size_t first = path.find('.');
  const std::size_t second = path.rfind('.');
  const std::optional<Scenario::NameIndex> entity = values.entity(path.substr(0, first), place);
  const TypePtr type = components.component(values.reader(), path.substr(first + 1, second - first - 1), place);
  const Field* field = type ? matchField(values.reader(), *type, path.substr(second + 1), place) : nullptr;
  const std::optional<Value> value = field != nullptr ? values.read(member, *field, *field->type) : std::nullopt;
  if (!entity || !value) return std::nullopt;
  return Scenario::Set::Item{*entity, type->name, field->name, *value};
}

std::optional<Scenario::Expectation> readExpectation(Json member, const ComponentNames& components,
                                                     const ValueReader& values,
                                                     const std::optional<LastDispatch>& last) {
  ExpectationReader reader(member, components, values);
  return reader.read(last) ? std::optional(std::move(reader.result)) : std::nullopt;
}

}  // namespace rondel::detail
