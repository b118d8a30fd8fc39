// The words that code spells out: choices, prefabs' names, stats, and those of open sets.

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "rules/vm/text.hpp"

namespace rondel::detail::lang {

namespace {

using Syntax = Expression::Kind;

bool isText(const Expression& expression) {
  return expression.kind == Syntax::leaf && expression.token.kind == Token::Kind::text;
}

}  // namespace

const Field* Checker::namedChoicesOf(const Node* value) {
  return value->origin != nullptr && !value->origin->choicesName.empty() ? value->origin : nullptr;
}

Node* Checker::keptTo(const Field& parameter, const Expression& written, Node* value) {
  checkWords(written, &parameter, true);
  const Field* given = namedChoicesOf(value);
  if (parameter.choicesName.empty() || isText(written) ||
      (given != nullptr && given->choicesName == parameter.choicesName))
    return value;
  const auto isShared = [&](const Choice& word) {
    return std::ranges::count(parameter.choices, word.name, &Choice::name) != 0;
  };
  if (given != nullptr && std::ranges::none_of(given->choices, isShared))
    fail(written.token, formatted("{} must be one of {}, not one of {}", parameter.name.view(),
                                  parameter.choicesName.view(), given->choicesName.view()));
  Node* made = action(written.token, requireChoices, value->type, {value});
  made->site->detail = std::make_shared<const Field>(parameter);
  return made;
}

void Checker::checkWordOf(Symbol vocabulary, const Expression& written) {
  const Field field{{.vocabulary = vocabulary}};
  checkWords(written, &field, false);
}

Symbol Checker::prefab(const Token& token) const {
  const Names& prefabs = *context_.prefabs;
  if (!prefabs.find(token.text) && context_.registry->findPrefab(token.text)) return token.text;
  const std::size_t index = match(token, prefabs, {NameKind::prefab}, "unknown prefab", true);
  if (context_.isAbstract(index))
    fail(token, formatted("the prefab {} is abstract, and cannot be spawned", quote(token.text)));
  return prefabs.all()[index];
}

void Checker::checkWords(const Expression& expression, const Field* field, bool isGiven, bool onlyInLists) {
  if (field == nullptr) return;
  if (isText(expression) && !onlyInLists) return checkWord(expression.token, field, isGiven);
  if (expression.kind == Syntax::record && field->vocabulary == statVocabulary) {
    for (const Token& key : expression.marks) checkWord(key, field, true);
  }
  const auto builtin = std::ranges::find(builtins(), expression.token.text, &Builtin::name);
  const bool selects =
      expression.kind == Syntax::call && builtin != builtins().end() && (builtin->traits & Builtin::selects) != 0;
  const bool joins = expression.kind == Syntax::chain && expression.marks.front().text == "+";
  for (std::size_t index = 0; index < expression.parts.size(); ++index) {
    const bool isOutcome =
        expression.kind == Syntax::choice && (index % 2 == 1 || index + 1 == expression.parts.size());
    // What + joins may be a piece of a word.
    if (isOutcome || joins || expression.kind == Syntax::list ||
        (selects && index == 0 && !(onlyInLists && builtin->gives == 'i')))
      checkWords(expression.parts[index], field, isGiven, (onlyInLists || joins) && expression.kind != Syntax::list);
  }
}

void Checker::checkWord(const Token& word, const Field* field, bool isGiven) {
  if (NameLog* log = reader_.report().log)
    log->mentionText(word.text, placeOf(word), *field,
                     field->type != nullptr && field->type->kind == FieldType::Kind::map);
  // A missing component reads as empty text.
  if (!field->choicesName.empty() && (isGiven || !word.text.empty())) {
    if (const std::string fault = faultOfChoice(*field, word.text); !fault.empty()) fail(word, fault);
    return;
  }
  if (word.text.empty()) return;
  if (field->namesPrefab && isGiven && prefab(word) != word.text)
    fail(word, formatted("write {} exactly as it is defined", quote(prefab(word).view())));
  if (field->namesPrefab && !isGiven && context_.complete && !context_.prefabs->find(word.text) &&
      !context_.registry->findPrefab(word.text)) {
    reader_.report().warning(placeOf(word), formatted("no prefab is named {}{}", quote(word.text),
                                                      reader_.report().hint(word.text, context_.prefabs->all())));
  }
  if (field->vocabulary == statVocabulary) {
    try {
      findStat(*context_.registry, word.text);
    } catch (const Error& error) {
      fail(word, context_.complete ? error.what() : "");
    }
    if (context_.lints != nullptr) context_.lints->modified(word.text);
  } else if (context_.lints != nullptr && !field->namesPrefab)
    context_.lints->word(*field, word.text, placeOf(word), isGiven);
}

}  // namespace rondel::detail::lang
