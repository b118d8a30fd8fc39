#include <algorithm>

#include "editor/probes.hpp"
#include "rules/syntax/rules_file.hpp"
#include "text/name_log.hpp"

namespace rondel::detail {
namespace {

using lang::Token;

/// A bracket that is open, or the text as a whole.
struct OpenBracket {
  std::size_t offset = 0;
  std::string_view closing{};
  /// Whether it holds keys with values, and whether the last of those lacks its colon.
  bool isRecord = false;
  bool lacksColon = false;
  /// The first word of the statement in it, if that still lacks its block.
  std::string awaitsBlock{};
  /// How many `?` in it lack their colon.
  std::size_t choices = 0;
};

bool isAnyOf(const Token& token, std::initializer_list<std::string_view> spellings) {
  return std::ranges::any_of(spellings, [&](std::string_view spelling) { return token.is(spelling); });
}

void follow(const Token& token, const Token& before, std::vector<OpenBracket>& open) {
  OpenBracket& inner = open.back();
  const bool startsStatement =
      !inner.isRecord && inner.closing != ")" && inner.closing != "]" &&
      (before.kind == Token::Kind::end || isAnyOf(before, {"{", "}", ";", "else"}) ||
       (token.startsLine && (before.kind != Token::Kind::sign || isAnyOf(before, {")", "]"}))));
  if (startsStatement && !token.is("{")) {
    const bool hasBlock = isAnyOf(token, {"if", "while", "for", "on", "every", "modify"}) ||
                          (open.size() == 1 && std::ranges::count(lang::declarationWords, token.text) != 0);
    inner.awaitsBlock = hasBlock && !token.is("include") ? token.text : "";
    inner.choices = 0;
  }
  if (token.is("?")) ++inner.choices;
  if (token.is(",")) inner.lacksColon = inner.isRecord;
  if (token.is(":") && inner.choices == 0) inner.lacksColon = false;
  if (token.is(":") && inner.choices != 0) --inner.choices;
  if (isAnyOf(token, {")", "]", "}"}) && open.size() > 1) open.pop_back();
  if (isAnyOf(token, {"(", "["})) open.push_back({token.offset, token.is("(") ? ")" : "]"});
  if (!token.is("{")) return;
  const bool isValue = isAnyOf(before, {"(", "[", ",", ":", "=", "==", "!="});
  const bool isRecord = isValue || std::exchange(inner.awaitsBlock, {}) == "modify";
  open.push_back({token.offset, "}", isRecord, isRecord});
}

std::size_t startOfLine(std::string_view text, std::size_t offset) { return text.substr(0, offset).rfind('\n') + 1; }
std::size_t endOfLine(std::string_view text, std::size_t offset) {
  return std::min(text.find('\n', offset), text.size());
}

bool startsDeclaration(std::string_view text, std::size_t line) {
  return std::ranges::any_of(lang::declarationWords, [&](std::string_view word) {
    return text.substr(line).starts_with(word) && text.substr(line + word.size()).starts_with(' ');
  });
}

}  // namespace

std::string endingOf(std::string code, lang::WrittenIn where, std::size_t since) {
  std::vector<Token> tokens = lang::tokenize(code, where);
  tokens.pop_back();
  std::string ending;
  if (!tokens.empty() && tokens.back().kind == Token::Kind::fault && tokens.back().end == code.size()) {
    const char first = code[tokens.back().offset];
    if (first == '\'' || first == '"') ending = first;
  }
  std::vector<OpenBracket> open(1);
  for (std::size_t index = 0; index < tokens.size(); ++index)
    follow(tokens[index], index != 0 ? tokens[index - 1] : Token(), open);
  for (; !open.empty(); open.pop_back()) {
    const OpenBracket& inner = open.back();
    for (std::size_t left = inner.choices + (inner.lacksColon ? 1 : 0); left != 0; --left) ending += ": 0";
    if (!inner.awaitsBlock.empty()) ending += " {}";
    if (inner.offset < since) break;
    ending += inner.closing;
  }
  return ending;
}

Probes probesOfRules(std::string_view text, std::size_t cursor) {
  std::size_t begin = startOfLine(text, cursor);
  while (begin != 0 && !startsDeclaration(text, begin)) begin = startOfLine(text, begin - 1);
  const std::size_t lineEnd = endOfLine(text, cursor);
  std::size_t end = lineEnd;
  while (end != text.size() && !startsDeclaration(text, end + 1)) end = endOfLine(text, end + 1);

  const bool isWhole = text.size() <= largestWholeProbe;
  const std::string head = std::string(text.substr(begin, cursor - begin)).append(NameLog::cursor);
  const auto probe = [&](const std::string& ending, std::size_t resumesAt) {
    return std::string(isWhole ? text.substr(0, begin) : "")
        .append(head)
        .append(ending)
        .append(text.substr(resumesAt, (isWhole ? text.size() : end) - resumesAt));
  };
  constexpr lang::WrittenIn where = lang::WrittenIn::rulesFile;
  return {{probe("", cursor), probe(endingOf(head, where, startOfLine(text, cursor) - begin), lineEnd),
           probe(endingOf(head, where), end)}};
}

Probes probesOfSheet(std::string_view text, std::size_t cursor) {
  // The header is among so many rows.
  std::size_t headEnd = 0;
  const std::size_t line = startOfLine(text, cursor);
  for (int row = 0; row < 200 && headEnd < line; ++row) headEnd = endOfLine(text, headEnd) + 1;
  const std::string head =
      std::string(text.substr(0, headEnd)).append(text.substr(line, cursor - line)).append(NameLog::cursor);
  return {{head + std::string(text.substr(cursor, endOfLine(text, cursor) - cursor)), head + '"'}};
}

}  // namespace rondel::detail
