#include "rules/compile/fields.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/layout.hpp>

#include "format.hpp"
#include "rules/compile/named_types.hpp"
#include "values/value_reader.hpp"

namespace rondel::detail::lang {

namespace {

using FieldKind = FieldType::Kind;

const FieldType* typeOfDefault(Json initial, const Field& field) {
  // With a range, text can only be a number in quotes.
  const bool hasRange = std::isfinite(field.min) || std::isfinite(field.max);
  if (initial.isNumber() || (initial.isText() && hasRange)) return &fieldType<double>;
  if (initial.isBoolean()) return &fieldType<bool>;
  if (initial.isText()) return &fieldType<Symbol>;
  if (initial.isObject()) return &fieldType<SharedMap>;
  if (!initial.isList()) return nullptr;
  const bool ofNumbers = hasRange || (initial.size() != 0 && initial.begin().isNumber());
  return ofNumbers ? &fieldType<SharedList<double>> : &fieldType<SharedList<Symbol>>;
}

/// Reads the long form, and returns its "default".
Json readOptions(Json member, Field& field, const Registry& registry, const Reader& reader) {
  const auto [initial, min, max, doc, type, choices, atMost, follows, was, playOwns, missing, required] =
      reader.keys(member, "a field (a map of numbers goes under \"default\")", "default", "min", "max", "doc", "type",
                  "choices", "atMost", "follows", "was", "playOwns", "missing", "required");
  field.doc = reader.text(doc, "\"doc\"").value_or("");
  field.min = reader.number(min, "\"min\"").value_or(field.min).as<double>();
  field.max = reader.number(max, "\"max\"").value_or(field.max).as<double>();
  if (field.min > field.max) reader.report().error(max.place(), "this max is below the min");
  field.max = std::max(field.min, field.max);
  field.atMost = reader.text(atMost, "\"atMost\"").value_or("");
  field.follows = reader.text(follows, "\"follows\"").value_or("");
  field.missing = reader.number(missing, "\"missing\"").value_or(0).as<double>();
  field.playOwns = reader.boolean(playOwns, "\"playOwns\"").value_or(false);
  field.required = reader.boolean(required, "\"required\"").value_or(false);
  for (const Json name : reader.texts(was, "\"was\"")) field.was.emplace_back(name.text());
  for (const Json word : reader.texts(choices, "\"choices\"")) field.choices.emplace_back(Symbol(word.text()));

  const auto typed = reader.text(type, "\"type\"");
  if (typed && setNamedType(field, *typed, type.place(), registry, reader)) {
    if (choices && !field.choicesName.empty())
      reader.report().error(choices.keyPlace(), formatted("its type, {}, has the choices already", *typed));
    if (field.type == &fieldType<SharedList<bool>>) {
      reader.report().error(type.place(), "only a parameter can be a list of flags: use numbers");
      field.type = nullptr;
    }
  } else if (initial) {
    field.type = typeOfDefault(initial, field);
  } else if (choices || follows) {
    field.type = choices ? &fieldType<Symbol> : &fieldType<double>;
  }
  const auto refuse = [&](Json key, bool fits, const char* needs) {
    if (key && field.type != nullptr && !fits)
      reader.report().error(key.keyPlace(), formatted("{} is for {}", quote(key.key()), needs));
  };
  const FieldKind leaf = field.type != nullptr ? field.type->leaf().kind : FieldKind::boolean;
  refuse(min ? min : max, leaf == FieldKind::float64,
         "a range of numbers, so the \"default\" must be a number, or a list or a map of them");
  refuse(choices, leaf == FieldKind::symbol && !field.choices.empty(),
         "text or a list of text, and needs at least one word");
  if (initial && follows)
    reader.report().error(follows.keyPlace(),
                          R"(give "default" or "follows", not both: "follows" names the field that is its default)");
  refuse(missing, field.type == &fieldType<SharedMap>, "a map of numbers");
  refuse(atMost ? atMost : follows, field.type == &fieldType<double>, "a number");
  return initial;
}

/// What it is when no "default" is given.
Value zeroOf(const Field& field) {
  if (field.type->kind == FieldKind::float64) return std::clamp(0.0, field.min, field.max);
  if (field.type->kind == FieldKind::symbol) return field.choices.empty() ? Symbol() : field.choices.front().name;
  if (field.type->kind == FieldKind::boolean) return false;
  return field.type->kind == FieldKind::entity ? Value(Handle{}) : Value(Value::List());
}

std::optional<Field> readDeclaration(Json member, const Registry& registry, const Reader& reader, Words& words) {
  const std::size_t errors = reader.report().errors();
  Field field{{}, member.key()};
  const Json initial = member.isObject() ? readOptions(member, field, registry, reader) : member;
  if (!member.isObject()) field.type = typeOfDefault(member, field);
  if (!isName(member.key())) {
    reader.report().error(member.keyPlace(), formatted("a rule could not write the name {}: use letters, digits and _",
                                                       quote(member.key())));
    return std::nullopt;
  }
  if (field.type == nullptr) {
    if (reader.report().errors() == errors)
      reader.report().error(member.place(), R"(a field needs a default, or a type, as in {"type": "entity"})");
    reader.report().excuse(member.key());
    return std::nullopt;
  }
  if (field.type->leaf().kind != FieldKind::symbol) field.choices.clear();
  if (field.type != &fieldType<double>) field.atMost = field.follows = {};
  // Kept even if its default is wrong, so that the rules that name it are not blamed too.
  EntityNames none;
  const std::optional<Value> given =
      initial ? ValueReader(reader, words, none).read(initial, field, *field.type) : std::nullopt;
  field.initial = given ? *given : field.type->kind == FieldKind::map ? Value() : zeroOf(field);
  return field;
}

void mentionDeclaration(Json member, NameScope scope, const Reader& reader) {
  reader.defines(scope, member, memberLike(member, "was"));
  for (const Json other : {memberLike(member, "atmost"), memberLike(member, "follows")}) {
    if (other && other.isText()) reader.report().mention(scope, other.text(), other.place());
  }
}

/// Puts declarations in order, each after those that it names.
class Orderer {
 public:
  Orderer(std::vector<Declaration> all, std::span<const Field> others, const Reader& reader)
      : all_(std::move(all)), others_(others), reader_(reader), states_(all_.size()) {}

  std::vector<Declaration> ordered() {
    for (std::size_t index = 0; index < all_.size(); ++index) place(index, 0);
    return std::move(done_);
  }

 private:
  enum class State : std::uint8_t { waiting, open, placed };

  void place(std::size_t index, int depth) {
    if (states_[index] != State::waiting) return;
    states_[index] = State::open;
    auto& [field, written] = all_[index];
    const Field* followed = placeNamed(field.follows, written, depth);
    if (followed != nullptr) field.initial = std::clamp(followed->initial.as<double>(), field.min, field.max);
    const Field* limit = placeNamed(field.atMost, written, depth);
    if (limit != nullptr && field.initial.as<double>() > limit->initial.as<double>()) {
      reader_.report().error(written.keyPlace(),
                             formatted("{} must be at most {}, which is {}, not {}", field.name.view(),
                                       limit->name.view(), limit->initial.str(), field.initial.str()));
    }
    states_[index] = State::placed;
    done_.push_back(all_[index]);
  }

  /// Null if the name is empty, or is wrong and has been emptied.
  const Field* placeNamed(Symbol& name, Json written, int depth) {
    if (name.empty()) return nullptr;
    const auto own = std::ranges::find_if(all_, [&](const Declaration& one) { return one.field.name == name; });
    const auto other = std::ranges::find(others_, name, &Field::name);
    const Field* named = own != all_.end() ? &own->field : other != others_.end() ? &*other : nullptr;
    const auto index = static_cast<std::size_t>(own - all_.begin());
    std::string fault;
    if (named == nullptr) {
      std::vector<std::string_view> names;
      for (const Declaration& one : all_) names.push_back(one.field.name.view());
      for (const Field& one : others_) names.push_back(one.name.view());
      if (reader_.report().isExcused(name.view())) reader_.report().silence(written.keyPlace());
      fault = "is not declared here" + reader_.report().hint(name.view(), names);
    } else if (!named->type->isNumber()) {
      fault = "is no number";
    } else if ((own != all_.end() && states_[index] == State::open) || depth == 64) {
      fault = "leads back to it, or on through more than 64 others";
    } else {
      if (own != all_.end()) place(index, depth + 1);
      return named;
    }
    reader_.report().error(written.keyPlace(), formatted("{} refers to {}, which {}", written.key(),
                                                         quote(std::exchange(name, {}).view()), fault));
    return nullptr;
  }

  std::vector<Declaration> all_;
  std::span<const Field> others_;
  Reader reader_;
  std::vector<State> states_;
  std::vector<Declaration> done_;
};

}  // namespace

std::vector<Declaration> readDeclarations(Json object, NameScope scope, std::span<const Field> others,
                                          const Registry& registry, const Reader& reader, Words& words) {
  std::vector<Declaration> all;
  for (const Json member : object) {
    if (member.key() == eventsDocKey) continue;
    if (reader.report().log != nullptr) mentionDeclaration(member, scope, reader);
    if (std::optional<Field> field = readDeclaration(member, registry, reader, words))
      all.push_back({*std::move(field), member});
  }
  return Orderer(std::move(all), others, reader).ordered();
}

}  // namespace rondel::detail::lang
