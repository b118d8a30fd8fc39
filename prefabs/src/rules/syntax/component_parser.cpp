#include "rules/syntax/component_parser.hpp"

#include <array>
#include <rondel/core/detail/spelling.hpp>
#include <utility>

#include "format.hpp"

namespace rondel::detail::lang {

void ComponentParser::members(const std::function<void()>& member) {
  expect("{");
  while (next().kind != Token::Kind::end && !accept("}")) {
    if (accept(";") || accept(",")) continue;
    const std::size_t start = position_;
    try {
      member();
    } catch (Mistake& mistake) {
      report_->error(placeAt(mistake.offset), std::move(mistake.message));
      report_->excuse(tokenAt(start).text);
      if (tokenAt(start).is("let")) report_->excuse(tokenAt(start + 1).text);
      skipStatement(start);
    }
  }
}

bool ComponentParser::atMemberWord(std::string_view word) const {
  const Token& second = tokenAt(position_ + 1);
  return at(word) && !second.is("=") && !second.is(":") && !second.is("{");
}

void ComponentParser::component(JsonTree& made) {
  if (accept("was")) {
    JsonTree& names = made.add("was", treeAt(last(), Value::List()));
    do {
      names.items.push_back(word("a name that it has had"));
    } while (accept(","));
  }
  JsonTree fields = treeAt(next(), Value::Map());
  JsonTree rules = treeAt(next(), Value::List());
  JsonTree modifiers = rules;
  std::map<std::string, Place> names;
  members([&] {
    if (atMemberWord("on") || atMemberWord("every")) {
      const std::size_t start = position_;
      rules.items.push_back(rule());
      return noteExtent(tokenAt(start), start);
    }
    if (atMemberWord("modify")) return modifiers.items.push_back(modifier());
    field(fields, names);
  });
  if (!fields.items.empty()) made.add("fields", std::move(fields));
  if (!rules.items.empty()) made.add("rules", std::move(rules));
  if (!modifiers.items.empty()) made.add("modifiers", std::move(modifiers));
}

void ComponentParser::values(JsonTree& made) {
  std::map<std::string, Place> names;
  members([&] { field(made, names); });
}

JsonTree ComponentParser::type() {
  const Token start = next();
  const bool isList = accept("[");
  const Token name = takeName("a type, such as number or entity");
  if (isList) expect("]");
  return treeAt(start, isList ? '[' + name.text + ']' : name.text);
}

void ComponentParser::field(JsonTree& fields, std::map<std::string, Place>& names) {
  const std::size_t start = position_;
  const Token name = takeName("a field's name, or on, every or modify");
  if (name.is("function") || name.is("component") || name.is("choices") || name.is("event")) {
    if (next().kind == Token::Kind::name) fail(name, "a declaration cannot stand inside another: move this one out");
  }
  if (!at(":") && !at("=") && !at("{")) {
    constexpr std::array<std::string_view, 3> words{"on", "every", "modify"};
    report_->offer({}, name.text, words);
    const std::string_view likely = endsStatement(next()) ? "" : likelySpelling(name.text, words);
    fail(name, !likely.empty() ? formatted("unknown word {}; did you mean {}?", quote(name.text), quote(likely))
                               : "write a field as name = default, or as name: type. A rule starts with on or every");
  }
  JsonTree made = treeAt(name, Value::Map());
  addDoc(made, start);
  if (accept(":")) {
    if (atNumber() || next().kind == Token::Kind::text || at("true") || at("false"))
      fail(last(), formatted("a type follows the colon: for a default, write {} = ...", name.text));
    made.add("type", type());
  }
  if (accept("=")) {
    if (next().kind == Token::Kind::name && names.contains(next().text))
      fail(next(), formatted("a default is a literal: to take another field's value, write {} {{follows: '{}'}}",
                             name.text, next().text));
    made.add("default", literal());
  }
  const std::size_t options = at("{") ? next().end : 0;
  if (at("{")) {
    for (JsonTree& option : literal().items) made.items.push_back(std::move(option));
  }
  if (!endsStatement(next()) && !at(",")) {
    if (next().kind == Token::Kind::sign) fail(next(), "a default is a literal, and nothing is worked out in it");
    unexpected("options in braces, or the end of the line");
  }
  noteExtent(name, start, options);
  addOnce(fields, name, std::move(made), names);
}

JsonTree ComponentParser::rule() {
  JsonTree made = treeAt(next(), Value::Map());
  addDoc(made, position_);
  if (accept("on")) {
    made.add("on", word("a keyword"));
  } else {
    expect("every");
    made.add("every", atNumber() ? literal() : word("seconds, or a field's name"));
  }
  ruleOptions(made);
  if (accept("if")) {
    made.add("if", code(unbroken()));
    if (!at("{")) unexpected(R"(an operator, or "{" and the statements. All else goes before the "if")");
  }
  made.add("do", block());
  if (at("else") && (tokenAt(position_ + 1).is("{") || tokenAt(position_ + 1).is("if"))) {
    const Place word = placeAt(take().offset);
    made.add("else", otherwise()).keyPlace = word;
  }
  return made;
}

void ComponentParser::ruleOptions(JsonTree& made) {
  constexpr std::array<std::string_view, 5> options{"of", "as", "priority", "always", "if"};
  std::map<std::string, Place> given;
  while (!at("if") && !at("{")) {
    if (next().kind != Token::Kind::name) unexpected(R"(of, as, priority, always, if or "{")");
    const Token option = take();
    report_->offer({}, option.text, options);
    if (std::ranges::count(options, option.text) == 0)
      fail(option, formatted("unknown word {} in a rule{}", quote(option.text), spellingHint(option.text, options)));
    if (option.is("priority") && !atNumber()) unexpected("a whole number");
    addOnce(made, option,
            option.is("always")     ? treeAt(option, true)
            : option.is("priority") ? literal()
                                    : word(option.is("of") ? "parent, children, siblings or any" : "a value's name"),
            given);
  }
}

JsonTree ComponentParser::otherwise() {
  if (!at("if")) return block();
  const std::size_t begin = next().offset;
  do {
    if (accept("if")) unbroken();
    block();
  } while (accept("else"));
  return code(begin, last().end);
}

JsonTree ComponentParser::modifier() {
  JsonTree made = treeAt(next(), Value::Map());
  addDoc(made, position_);
  expect("modify");
  const Token start = takeWord("a stat, such as Life.max");
  std::string stat = start.text;
  while (accept(".")) stat += '.' + takeWord("a name after the dot").text;
  made.add("stat", treeAt(start, stat));
  if (accept("of")) made.add("of", word("parent, children, siblings or any"));
  if (accept("if")) made.add("if", code(unbroken()));
  if (!accept("{")) unexpected("its terms in braces, as in {add: 2}");
  std::map<std::string, Place> given;
  items("}", [&] {
    const Token term = takeName("a term, as in {add: 2}");
    expect(":");
    const std::size_t first = position_;
    const bool startsWithNumber = atNumber();
    const JsonTree number = startsWithNumber ? literal() : treeAt(term, {});
    const std::size_t afterNumber = std::exchange(position_, first);
    const Expression amount = expression();
    addOnce(made, term, startsWithNumber && position_ == afterNumber ? number : code(amount), given);
  });
  return made;
}

}  // namespace rondel::detail::lang
