#include "text/reader.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"
#include "text/folders.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

/// Up to this many names, a search is quicker than a table.
constexpr std::size_t few = 12;

template <class Number>
std::optional<Value> parseAs(std::string_view text) {
  const std::optional<Number> number = parseExactly<Number>(text);
  if (!number || !std::isfinite(static_cast<double>(*number))) return std::nullopt;
  return *number;
}

/// "10,000,000"
std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : formatted("{},{:03}", grouped(number / 1000), number % 1000);
}

}  // namespace

std::optional<Value> parseNumber(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (auto number = parseAs<std::int64_t>(text)) return number;
  if (auto number = parseAs<std::uint64_t>(text)) return number;
  return parseAs<double>(text);
}

Names::Names(std::span<const std::string_view> names) {
  for (const std::string_view name : names) add(name);
}

std::size_t Names::add(std::string_view name) {
  names_.push_back(name);
  if (names_.size() > few) {
    const std::size_t first = names_.size() == few + 1 ? 0 : names_.size() - 1;
    for (std::size_t index = first; index < names_.size(); ++index) exact_.set(Name(names_[index]).hash(), index + 1);
  }
  return names_.size() - 1;
}

std::optional<std::size_t> Names::find(std::string_view name) const {
  if (names_.size() > few) {
    const std::size_t number = exact_.find(Name(name).hash());
    if (number == 0) return std::nullopt;
    if (names_[number - 1] == name) return number - 1;
  }
  const auto found = std::ranges::find(names_, name);
  return found != names_.end() ? std::optional(static_cast<std::size_t>(found - names_.begin())) : std::nullopt;
}

std::optional<std::size_t> Names::findLoosely(std::string_view name) const {
  for (; looseCount_ < names_.size(); ++looseCount_) {
    const auto [entry, isNew] = loose_.emplace(folded(names_[looseCount_]), looseCount_);
    if (!isNew) entry->second.reset();
  }
  const auto found = loose_.find(folded(name));
  return found != loose_.end() ? found->second : std::nullopt;
}

std::optional<std::size_t> Reader::lookUp(std::string_view typed, Place place, const Names& names,
                                          NameScope scope) const {
  std::optional<std::size_t> found = names.find(typed);
  if (!found) {
    found = names.findLoosely(typed);
    if (found) report_->warning(place, formatted("{} is read as {}", quote(typed), quote(names.all()[*found])));
  }
  if (found) report_->mention(scope, typed, place, Mention::Role::use, names.all()[*found]);
  report_->offer(scope, typed, names.all());
  return found;
}

void Reader::defines(NameScope scope, Json member, Json was) const {
  if (report_->log == nullptr) return;
  const std::size_t before = report_->log->mentions.size();
  report_->mention(scope, member.key(), member.keyPlace(), Mention::Role::definition);
  if (!was || report_->log->mentions.size() == before) return;
  const Mention& name = report_->log->mentions.back();
  report_->log->formerNames[{name.source, name.begin}] = {
      was.isList() && was.size() != 0 ? was.begin().place() : was.place(), was.isList()};
}

std::string Reader::hint(std::string_view typed, const Names& names, NameScope scope) const {
  if (scope.kind == NameKind::component &&
      builtInLibrary("abilities.rules").find(formatted("\ncomponent {} ", typed)) != std::string_view::npos)
    return R"(; it comes with "rondel:abilities", so include that)";
  return report_->hint(typed, names.all());
}

std::optional<std::size_t> Reader::match(std::string_view typed, Place place, const Names& names, std::string_view what,
                                         NameScope scope) const {
  const auto found = lookUp(typed, place, names, scope);
  if (!found)
    report_->unknown(typed, place, formatted("unknown {} {}{}", what, quote(typed), hint(typed, names, scope)));
  return found;
}

void Reader::duplicate(Json member, std::string_view name, Place first) const {
  report_->error(member.keyPlace(),
                 formatted("duplicate key {}: it is also at line {}", quote(name), first.location().line()));
}

void Reader::sortMembers(Json object, std::string_view what, std::span<const std::string_view> keys,
                         std::span<Json> members) const {
  if (!isObject(object, what)) return;
  for (const Json member : object) {
    std::optional<std::size_t> index = static_cast<std::size_t>(std::ranges::find(keys, member.key()) - keys.begin());
    if (index == keys.size()) index = lookUp(member.key(), member.keyPlace(), Names(keys));
    if (!index) {
      report_->error(member.keyPlace(),
                     formatted("unknown key {} in {}{}", quote(member.key()), what, report_->hint(member.key(), keys)));
    } else if (members[*index]) {
      duplicate(member, keys[*index], members[*index].keyPlace());
    } else {
      members[*index] = member;
    }
  }
}

void Reader::mismatch(Json json, std::string_view what, std::string_view wanted) const {
  report_->error(json.place(), formatted("{} must be {}, not {}", what, wanted, json.shown()));
}

bool Reader::isObject(Json json, std::string_view what) const {
  if (json && !json.isObject()) mismatch(json, what, "an object, {...}");
  return json && json.isObject();
}

bool Reader::isList(Json json, std::string_view what) const {
  if (json && !json.isList()) mismatch(json, what, "a list, [...]");
  return json && json.isList();
}

std::optional<std::string_view> Reader::text(Json json, std::string_view what) const {
  if (json && json.isText()) return json.text();
  if (json) mismatch(json, what, "text in quotes");
  return std::nullopt;
}

const Value* Reader::constant(Json json, Value::Kind kind) const {
  const Value* value = constants_ != nullptr && json.isText() ? constants_->find(json.text()) : nullptr;
  if (value == nullptr || value->kind() != kind) return nullptr;
  report_->mention(inFileOf(json.place(), NameKind::parameter), json.text(), json.place());
  return value;
}

std::optional<bool> Reader::boolean(Json json, std::string_view what) const {
  if (!json) return std::nullopt;
  if (json.isBoolean()) return json.value().as<bool>();
  if (const Value* named = constant(json, Value::Kind::boolean)) return named->as<bool>();
  const std::string word = json.isText() ? folded(json.text()) : "";
  if (word != "true" && word != "false") {
    mismatch(json, what, "true or false");
    return std::nullopt;
  }
  report_->warning(json.place(), formatted("{} is read as {}: leave out the quotes", json.shown(), word));
  return word == "true";
}

std::optional<Value> Reader::number(Json json, std::string_view what) const {
  if (!json) return std::nullopt;
  if (json.isNumber()) return json.value();
  if (const Value* named = constant(json, Value::Kind::number)) return *named;
  std::optional<Value> number = json.isText() ? parseNumber(json.text()) : std::nullopt;
  if (number) {
    report_->warning(json.place(),
                     formatted("{} is read as the number {}: leave out the quotes", json.shown(), number->str()));
  } else if (json.isText() && json.text().find(',') != std::string_view::npos) {
    report_->error(json.place(),
                   formatted("{} must be a number, not {}: write a decimal point, and no separator between thousands",
                             what, json.shown()));
  } else {
    mismatch(json, what, "a number");
  }
  return number;
}

std::optional<Value> Reader::whole(Json json, std::string_view what, std::int64_t low, std::uint64_t high) const {
  std::optional<Value> value = number(json, what);
  if (!value || value->isWholeBetween(low, high)) return value;
  const bool hasFraction = value->as<double>() != std::floor(value->as<double>());
  mismatch(json, what, hasFraction ? "a whole number" : formatted("from {} to the limit of {}", low, grouped(high)));
  return std::nullopt;
}

std::optional<double> Reader::seconds(Json json, std::string_view what) const {
  const std::optional<Value> value = number(json, what);
  if (value && value->as<double>() >= 0) return value->as<double>();
  if (value) mismatch(json, what, "a time in seconds that is not negative");
  return std::nullopt;
}

std::optional<int> Reader::priority(Json json) const {
  const auto value = whole(json, "a priority", std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
  return value ? std::optional(value->as<int>()) : std::nullopt;
}

bool Reader::isKnownVersion(Json version, int newest) const {
  const std::optional<Value> number = whole(version, "\"version\"", 1, std::numeric_limits<int>::max());
  if (number && number->as<int>() > newest) {
    report_->error(version.place(),
                   formatted("this file is of version {}, and this Rondel reads up to version {}: upgrade Rondel",
                             number->str(), newest));
  }
  return number && number->as<int>() <= newest;
}

std::vector<Json> Reader::texts(Json json, std::string_view what) const {
  if (!json) return {};
  if (json.isText()) return {json};
  std::vector<Json> items;
  if (!json.isList()) {
    mismatch(json, what, "text in quotes, or a list of such");
    return items;
  }
  for (const Json item : json) {
    if (text(item, formatted("each item of {}", what))) items.push_back(item);
  }
  return items;
}

}  // namespace rondel::detail
