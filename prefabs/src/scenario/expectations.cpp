#include "scenario/expectations.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "scenario/paths.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

class ExpectationReader {
 public:
  ExpectationReader(Json member, const ComponentNames& components, const ValueReader& values)
      : json_(member),
        path_(member, components, values, result),
        components_(&components),
        values_(&values),
        reader_(values.reader()) {
    result.where = member.keyPlace().location();
  }

  bool read(const std::optional<LastDispatch>& last) {
    const std::string_view first = path_.takeWord();
    reader_.report().offer({}, first, {{"event"}});
    if (!isWord(first, "event")) return path_.fromName(first) && readExpected();
    (void)reader_.lookUp(first, place(), Names({{"event"}}));
    return readEvent(last);
  }

  Scenario::Expectation result;

 private:
  [[nodiscard]] Place place() const { return json_.keyPlace(); }
  [[nodiscard]] bool fail(std::string message) const { return path_.fail(std::move(message)); }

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

  /// For a path that has been read to its end.
  bool readExpected() {
    if (path_.field == nullptr)
      return readFlag(result.component.empty() ? "whether it is alive" : "whether it has the component");
    const FieldType& type = *path_.type;
    result.isFloat = type.contains(FieldType::Kind::float32);
    if (json_.isNull() && !result.keys.empty()) return true;  // There is no such key.
    if (json_.isObject() && type.valueKind() == Value::Kind::number) return readRange();
    return accept(values_->readAny(json_, *path_.field, type));
  }

  bool readStoppedBy() {
    result.field = "stoppedBy";
    if (!path_.ended()) return fail("event.stoppedBy is a name, so the path cannot go on after it");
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
    while (!path_.ended()) result.keys.emplace_back(path_.takeWord());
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
    if (path_.ended()) return fail("say which value of the event: event.dealt, say, or event.stoppedBy");
    if (last->flawed) return false;
    Names names = valueNames(last->event);
    names.add("stoppedBy");
    for (const Payload::Entry& entry : last->data) {
      if (!names.find(entry.name.view())) names.add(entry.name.view());
    }

    std::string_view name = path_.takeWord();
    if (const auto known = reader_.lookUp(name, place(), names, scopeOfValues(last->event))) {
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
    return field != nullptr ? path_.fromField(*field) && readExpected() : readExtra(name, last->data.find(name));
  }

  Json json_;
  PathReader path_;
  const ComponentNames* components_;
  const ValueReader* values_;
  Reader reader_;
};

}  // namespace

std::optional<Scenario::Expectation> readExpectation(Json member, const ComponentNames& components,
                                                     const ValueReader& values,
                                                     const std::optional<LastDispatch>& last) {
  ExpectationReader reader(member, components, values);
  return reader.read(last) ? std::optional(std::move(reader.result)) : std::nullopt;
}

void readExpectedRanges(Json expect, const Reader& reader, std::span<Script::Measure> measures) {
  if (!reader.isObject(expect, "\"expect\"")) return;
  Names names;
  for (const Script::Measure& measure : measures) names.add(measure.name);
  for (const Json member : expect) {
    const std::optional<std::size_t> index =
        reader.lookUp(member.key(), member.keyPlace(), names, inFileOf(member.keyPlace(), NameKind::measure));
    if (!index) {
      reader.report().error(member.keyPlace(),
                            formatted("unknown measure {}{}", quote(member.key()),
                                      measures.empty() ? R"(: to test a value, put this "expect" among the steps)"
                                                       : spellingHint(member.key(), names.all())));
      continue;
    }
    Script::Measure& measure = measures[*index];
    const auto endOfRange = [&](Json json) {
      if (json && json.isBoolean()) return std::optional(json.value() == true ? 1.0 : 0.0);
      const std::optional<Value> number = reader.number(json, "a measure's mean");
      return number ? std::optional(number->as<double>()) : std::nullopt;
    };
    const auto [min, max, doc] =
        member.isObject() ? reader.keys(member, "a range", "min", "max", "doc") : std::array{member, member, Json()};
    measure.min = endOfRange(min);
    measure.max = endOfRange(max);
    if (!min && !max) reader.report().error(member.place(), R"(a range needs "min", "max" or both)");
    if (measure.min && measure.max && *measure.min > *measure.max)
      reader.report().error(max.place(), "this max is below the min");
  }
}

}  // namespace rondel::detail
