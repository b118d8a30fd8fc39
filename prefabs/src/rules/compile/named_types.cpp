#include "rules/compile/named_types.hpp"

#include <algorithm>
#include <map>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/layout.hpp>
#include <set>

#include "format.hpp"
#include "rules/compile/context.hpp"
#include "rules/compile/words.hpp"
#include "rules/vm/convert.hpp"
#include "text/unicode.hpp"

namespace rondel::detail::lang {
namespace {

/// Five types, and then lists of those.
constexpr std::array<std::string_view, 10> builtInTypeNames{"number",  "flag",  "text",  "entity",   "prefab",
                                                            "numbers", "flags", "texts", "entities", "prefabs"};
constexpr std::size_t plainTypes = 5;
constexpr std::array<const FieldType*, 10> builtInTypes{&fieldType<double>,
                                                        &fieldType<bool>,
                                                        &fieldType<Symbol>,
                                                        &fieldType<Handle>,
                                                        &fieldType<Symbol>,
                                                        &fieldType<SharedList<double>>,
                                                        &fieldType<SharedList<bool>>,
                                                        &fieldType<SharedList<Symbol>>,
                                                        &fieldType<SharedList<Handle>>,
                                                        &fieldType<SharedList<Symbol>>};

struct WordList {
  Json member;
  std::string_view doc;
  std::vector<Json> words;
  bool isPatch = false;
};

WordList readWordList(Json member, const Reader& reader) {
  if (!member.isObject()) return {member, {}, reader.texts(member, "a list of choices")};
  const auto [words, doc, patch] = reader.keys(member, "some choices", "words", "doc", "patch");
  return {member, reader.text(doc, "\"doc\"").value_or(""), reader.texts(words, "\"words\""),
          reader.boolean(patch, "\"patch\"").value_or(false)};
}

RuleWord compileChoices(const WordList& list, Report& report) {
  const auto table = std::make_shared<Table>();
  table->words.choicesName = list.member.key();
  Value::List words;
  // A mod may add a word that another has added too.
  std::map<std::string_view, const Source*> seen;
  for (const Json word : list.words) {
    report.mention({NameKind::choice, list.member.key()}, word.text(), word.place(), Mention::Role::definition);
    if (const auto [first, isNew] = seen.emplace(word.text(), word.place().source); !isNew) {
      if (first->second == word.place().source)
        report.error(word.place(), formatted("{} is given twice", quote(word.text())));
      continue;
    }
    words.emplace_back(table->words.choices.emplace_back(Symbol(word.text())).name);
  }
  table->type = listOf(simple(Type::Kind::text));
  table->value = fromValue(words, *table->type, table->arena);
  return {RuleWord::Kind::choices, list.member.key(), std::string(list.doc), std::move(words), table};
}

}  // namespace

void declareChoices(std::span<const Json> sections, const Reader& reader, Registry& registry, bool isComplete) {
  Report& report = reader.report();
  std::vector<WordList> lists;
  std::vector<WordList> patches;
  Names names;
  for (const Json section : sections) {
    if (!reader.isObject(section, "\"choices\"")) continue;
    for (const Json member : section) {
      const std::size_t errors = report.errors();
      WordList list = readWordList(member, reader);
      const std::string_view name = member.key();
      report.mention({NameKind::choices}, name, member.keyPlace(),
                     list.isPatch ? Mention::Role::patch : Mention::Role::definition);
      if (list.isPatch) {
        patches.push_back(std::move(list));
      } else if (!isName(name) ||
                 std::ranges::count(builtInTypeNames, name) + std::ranges::count(reservedWords, name) != 0) {
        report.error(member.keyPlace(),
                     formatted("{} cannot name choices: use letters, digits and _, and no word of the "
                               "rule language",
                               quote(name)));
      } else if (const auto first = names.find(name)) {
        report.error(member.keyPlace(), formatted("the choices {} are already defined at {}", quote(name),
                                                  lists[*first].member.keyPlace().location().str()));
      } else if (!list.words.empty()) {
        names.add(name);
        lists.push_back(std::move(list));
      } else if (report.errors() == errors) {
        report.error(member.place(), "choices need at least one word");
      }
      if (report.errors() != errors) report.excuse(name);
    }
  }
  for (const WordList& patch : patches) {
    const Place place = patch.member.keyPlace();
    const auto index =
        isComplete ? reader.match(patch.member.key(), place, names, "choices") : names.find(patch.member.key());
    if (index) std::ranges::copy(patch.words, std::back_inserter(lists[*index].words));
  }
  std::vector<RuleWord> words;
  for (const WordList& list : lists) words.push_back(compileChoices(list, report));
  addRuleWords(registry, std::move(words));
}

bool setNamedType(Field& field, std::string_view written, Place place, const Registry& registry, const Reader& reader) {
  const bool isInBrackets = written.starts_with('[') && written.ends_with(']');
  std::string_view name = isInBrackets ? trimmed(written.substr(1, written.size() - 2)) : written;
  const std::string_view typed = name;
  if (findRuleWord(registry, RuleWord::Kind::choices, name) == nullptr) {
    Names names{std::span(builtInTypeNames).first(isInBrackets ? plainTypes : builtInTypeNames.size())};
    const bool isBuiltIn = names.find(name).has_value();
    for (const RuleWord& word : isBuiltIn ? std::span<const RuleWord>() : ruleWords(registry)) {
      if (word.kind == RuleWord::Kind::choices) names.add(word.name.view());
    }
    const std::optional<std::size_t> index = reader.match(name, place, names, "type");
    if (!index) return false;
    name = names.all()[*index];
  }
  if (const RuleWord* choices = findRuleWord(registry, RuleWord::Kind::choices, name)) {
    field.choices = static_cast<const Table*>(choices->compiled.get())->words.choices;
    field.choicesName = choices->name;
    reader.report().mention({NameKind::choices}, typed, place, Mention::Role::use, name);
    name = "text";
  }
  const auto index = static_cast<std::size_t>(std::ranges::find(builtInTypeNames, name) - builtInTypeNames.begin());
  field.type = builtInTypes.at(index + (isInBrackets ? plainTypes : 0));
  field.namesPrefab = name.starts_with("prefab");
  return true;
}

}  // namespace rondel::detail::lang
