// What the checker tells an editor, beyond the names that it looks up in a list.

#include <algorithm>

#include "rules/compile/checker.hpp"
#include "rules/vm/lists.hpp"

namespace rondel::detail::lang {
namespace {

/// For a table, or a way into one, all that it may give.
std::vector<Cell> possibleValuesOf(const Node& node) {
  if (node.kind == Node::Kind::constant) return {node.constant};
  std::vector<Cell> all;
  if (node.kind != Node::Kind::action || node.site->action != itemOf) return all;
  const bool isMap = known(node.parts.front()->type).kind == Type::Kind::map;
  for (const Cell outer : possibleValuesOf(*node.parts.front()))
    std::ranges::copy(isMap ? outer.values() : outer.items(), std::back_inserter(all));
  return all;
}

}  // namespace

void Checker::mention(NameScope scope, const Token& token) const {
  // A token that the checker has made up has no end.
  if (reader_.report().log != nullptr && token.end != 0) reader_.report().mention(scope, token.text, placeOf(token));
}

void Checker::mentionText(const Token& token, Symbol field) const {
  if (NameLog* log = reader_.report().log) log->plainText({token.text, placeOf(token), field});
}

void Checker::mentionShown(std::span<const Expression> parts) const {
  for (const Expression& part : parts) {
    if (part.kind == Expression::Kind::leaf && part.token.kind == Token::Kind::text)
      mentionText(part.token, PlainText::shown);
  }
}

void Checker::offerValues(const Token& token) const {
  const Report& report = reader_.report();
  if (!report.isProbe()) return;
  for (auto local = scope_.rbegin(); local != scope_.rend(); ++local)
    report.offer((*local)->scope, token.text, {{(*local)->name}});
  if (component_ != nullptr) report.offer({NameKind::field, component_->name}, token.text);
  for (const Names* bound : scenarioNames_) report.offer({NameKind::entity}, token.text, bound->all());
  for (const NameKind kind : {NameKind::table, NameKind::choices, NameKind::function}) report.offer({kind}, token.text);
}

void Checker::offerKeys(const Node& map, std::string_view typed) const {
  if (!reader_.report().isProbe()) return;
  std::vector<std::string_view> keys;
  for (const Cell one : possibleValuesOf(map)) {
    for (const Cell key : one.keys()) keys.push_back(key.text().view());
  }
  if (map.kind == Node::Kind::field && map.member->field.initial.kind() == Value::Kind::map) {
    for (const auto& entry : map.member->field.initial.entries()) keys.emplace_back(entry.first);
  }
  reader_.report().offer({NameKind::key}, typed, keys);
}

void Checker::reachCursor(const Expression& expression) {
  const auto isTyped = [this](const Expression& part) {
    return NameLog::hasCursor(std::string_view(*source_).substr(part.begin, part.end - part.begin));
  };
  const auto isDone = [this] { return !reader_.report().isProbe() || !reader_.report().log->offers.empty(); };
  if (isDone() || !isTyped(expression)) return;
  attempt([&] { anyValue(expression); });
  for (const Expression& part : expression.parts) reachCursor(part);
  // Most often it is an entity that stands before a dot.
  if (expression.kind != Expression::Kind::path || isDone()) return;
  for (std::size_t index = 0; index < expression.marks.size(); ++index) {
    const bool followsComponent = index != 0 && context_.registry->findComponent(expression.marks[index - 1].text);
    reader_.report().offer(followsComponent ? NameScope{NameKind::field, expression.marks[index - 1].text}
                                            : NameScope{NameKind::component},
                           expression.marks[index].text);
  }
}

void Checker::reachCursor(const Statement& statement) {
  if (!reader_.report().isProbe()) return;
  reachCursor(statement.target);
  reachCursor(statement.value);
  for (const Statement& arm : statement.body) {
    if (arm.kind == Statement::Kind::arm) reachCursor(arm.value);
  }
  static constexpr std::array<std::string_view, 8> words{"let",   "if",    "else",     "for",
                                                         "while", "break", "continue", "return"};
  if (statement.start.kind != Token::Kind::name) return;
  offerValues(statement.start);
  reader_.report().offer({}, statement.start.text, words);
}

}  // namespace rondel::detail::lang
