#include "rules/syntax/tree_parser.hpp"

#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "text/reader.hpp"
#include "text/unicode.hpp"

namespace rondel::detail::lang {

void TreeParser::addOnce(JsonTree& object, const Token& key, JsonTree member,
                         std::map<std::string, Place>& keys) const {
  member.keyPlace = placeAt(key.offset);
  if (const auto [first, isNew] = keys.emplace(key.text, member.keyPlace); !isNew) {
    return report_->error(member.keyPlace, formatted("{} is given twice: it is also at line {}", quote(key.text),
                                                     first->second.location().line()));
  }
  object.add(key.text, std::move(member));
}

Token TreeParser::takeWord(std::string_view wanted) {
  return next().kind == Token::Kind::text ? take() : takeName(wanted);
}

JsonTree TreeParser::word(std::string_view wanted) {
  const Token token = takeWord(wanted);
  return treeAt(token, token.text);
}

bool TreeParser::atNumber() const { return tokenAt(position_ + (at("-") ? 1 : 0)).kind == Token::Kind::number; }

JsonTree TreeParser::literal(int depth) {
  const Token start = next();
  if (depth == deepestNesting) fail(start, formatted("this is nested past the limit of {} levels", deepestNesting));
  if (atNumber()) {
    const bool isNegative = accept("-");
    const Token digits = take();
    return treeAt(start, parseNumber((isNegative ? "-" : "") + digits.text).value_or(digits.number));
  }
  if (accept("true") || accept("false")) return treeAt(start, start.is("true"));
  if (accept("null")) return treeAt(start, {});
  if (start.kind == Token::Kind::text) return word("");
  if (accept("[")) {
    JsonTree list = treeAt(start, Value::List());
    items("]", [&] { list.items.push_back(literal(depth + 1)); });
    return list;
  }
  if (start.kind == Token::Kind::name)
    fail(start,
         formatted("only a literal can stand here: if {0} is a word or a field's name, write '{0}'", start.text));
  if (!accept("{")) unexpected("a number, true, false, text in quotes, or a list or a map of them");
  JsonTree map = treeAt(start, Value::Map());
  std::map<std::string, Place> keys;
  items("}", [&] {
    const Token key = takeWord("a name, as in {min: 0}");
    const bool standsAlone = at(",") || at("}") || next().startsLine;
    if (!standsAlone) expect(":");
    addOnce(map, key, standsAlone ? treeAt(key, true) : literal(depth + 1), keys);
  });
  return map;
}

void TreeParser::items(std::string_view closing, const std::function<void()>& item) {
  while (!accept(closing)) {
    item();
    if (!accept(",") && !accept(";") && !at(closing) && !next().startsLine) unexpected("a comma or " + quote(closing));
  }
}

JsonTree TreeParser::code(std::size_t begin, std::size_t end) const {
  JsonTree text(source_->text().substr(begin, end - begin), placeAt(begin));
  text.spelling = Document::Spelling::bare;
  return text;
}

JsonTree TreeParser::block() {
  if (!accept("{")) unexpected(R"("{" and the statements)");
  const std::size_t first = position_;
  for (int open = 1; open != 0 && next().kind != Token::Kind::end; ++position_)
    open += static_cast<int>(at("{")) - static_cast<int>(at("}"));
  const std::size_t begin = tokenAt(first).offset;
  return code(begin, std::max(begin, tokenAt(position_ - 2).end));
}

void TreeParser::noteExtent(const Token& name, std::size_t first, std::size_t options) const {
  if (report_->log == nullptr) return;
  const std::uint32_t start = placeAt(name.offset + (name.kind == Token::Kind::text ? 1 : 0)).offset;
  report_->log->extents[{source_, start}] = {placeAt(tokenAt(first).offset).offset, placeAt(last().end).offset,
                                             placeAt(options).offset};
}

void TreeParser::addDoc(JsonTree& object, std::size_t index, std::string_view key) const {
  const std::size_t begin = index != 0 ? tokenAt(index - 1).end : 0;
  std::string_view gap = source_->text().substr(begin, tokenAt(index).offset - begin);
  std::string doc;
  for (bool startsLine = index == 0; !gap.empty(); startsLine = true) {
    const std::size_t size = std::min(gap.find('\n'), gap.size() - 1) + 1;
    const std::string_view line = trimmed(gap.substr(0, size - 1));
    if (startsLine && line.starts_with("///") && !line.starts_with("////"))
      doc.append(doc.empty() ? "" : " ").append(trimmed(line.substr(3)));
    gap.remove_prefix(size);
  }
  if (!doc.empty()) object.add(key, treeAt(tokenAt(index), doc));
}

}  // namespace rondel::detail::lang
