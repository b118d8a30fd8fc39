#include "rules/syntax/rules_file.hpp"

#include <array>
#include <optional>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/syntax/component_parser.hpp"

namespace rondel::detail::lang {
namespace {

class FileParser : ComponentParser {
 public:
  FileParser(const Source& source, Report& report) : ComponentParser(source, report) {}

  std::unique_ptr<Document> read() {
    while (next().kind != Token::Kind::end) {
      if (accept(";")) continue;
      const std::size_t start = position_;
      try {
        requireClosedBraces();
        declaration();
      } catch (Mistake& mistake) {
        report_->error(placeAt(mistake.offset), std::move(mistake.message));
        skipDeclaration(start);
      }
    }
    DocumentBuilder builder(placeAt(0));
    for (const JsonTree& section : file_.items) builder.add(section);
    return builder.finish();
  }

 private:
  /// How far from the start of its line a token stands, if it is the first there.
  [[nodiscard]] std::size_t indentOf(const Token& token) const {
    return token.offset - (source_->text().substr(0, token.offset).rfind('\n') + 1);
  }

  /// Whether the token at this index and the next read as the start of a declaration, and as no code.
  [[nodiscard]] bool looksLikeDeclaration(std::size_t index) const {
    const Token& token = tokenAt(index);
    const Token& second = tokenAt(index + 1);
    return token.kind == Token::Kind::name && std::ranges::count(declarationWords, token.text) != 0 &&
           (second.kind == Token::Kind::name || second.kind == Token::Kind::text) && !second.startsLine &&
           !second.is("in") && !second.is("for") && !second.is("by") && !second.is("if");
  }
  /// One that is more indented than the present one is taken to stand inside it.
  [[nodiscard]] bool startsNextDeclaration(std::size_t index) const {
    return tokenAt(index).startsLine && looksLikeDeclaration(index) && indentOf(tokenAt(index)) <= indent_;
  }

  /// Looks ahead to the end of the declaration. If a brace is missing, the indents say which.
  void requireClosedBraces() {
    if (position_ == 0 || next().startsLine) indent_ = indentOf(next());
    struct Opening {
      std::size_t offset;
      std::size_t indent;
    };
    std::vector<Opening> open;
    std::optional<Mistake> suspect;
    std::size_t indent = indent_;
    for (std::size_t index = position_; !at("include"); ++index) {
      const Token& token = tokenAt(index);
      if (token.kind == Token::Kind::end || (index != position_ && startsNextDeclaration(index))) break;
      if (open.empty() && index > position_ + 2 && looksLikeDeclaration(index)) break;
      if (token.startsLine) indent = indentOf(token);
      // An open quote or comment hides any brace after it.
      if (token.kind == Token::Kind::fault && token.end - token.offset > 3 && !suspect)
        suspect = {token.offset, token.text};
      if (token.is("{")) open.push_back({token.offset, indent});
      if (!token.is("}") || open.empty()) continue;
      if (token.startsLine && indent < open.back().indent && !suspect) suspect = {open.back().offset, neverClosed};
      open.pop_back();
      if (open.empty()) return;
    }
    if (!open.empty()) throw suspect.value_or(Mistake{open.back().offset, neverClosed});
  }

  [[nodiscard]] bool atMisspeltDeclaration() const {
    return next().startsLine && next().kind == Token::Kind::name && indentOf(next()) <= indent_ &&
           tokenAt(position_ - 1).is("}") && !likelySpelling(next().text, declarationWords).empty();
  }

  /// Nothing is blamed for using a name that it may have declared.
  void skipDeclaration(std::size_t start) {
    position_ = start;
    do {
      report_->excuse(take().text);
    } while (next().kind != Token::Kind::end && !startsNextDeclaration(position_) && !atMisspeltDeclaration());
  }

  JsonTree& section(std::string_view key) {
    JsonTree* own = file_.find(key);
    return own != nullptr ? *own : file_.add(key, {key == "include" ? Value(Value::List()) : Value::Map(), placeAt(0)});
  }

  void declaration() {
    if (accept("include")) {
      if (next().kind != Token::Kind::text) unexpected("a path in quotes");
      JsonTree path = word("");
      return section("include").items.push_back(std::move(path));
    }
    const std::size_t start = position_;
    JsonTree made = treeAt(next(), Value::Map());
    addDoc(made, start, at("event") ? "$doc" : "doc");
    for (const char* mark : {"patch", "local"}) {
      if (accept(mark)) made.add(mark, treeAt(last(), true));
    }
    const Token kind = next();
    if (!accept("component") && !accept("function") && !accept("choices") && (position_ != start || !accept("event")))
      failNoDeclaration();
    const Token name = takeWord("a name");
    made.place = made.keyPlace = placeAt(name.offset);
    if (kind.is("component")) component(made);
    if (kind.is("function")) function(made);
    if (kind.is("choices")) choices(made);
    if (kind.is("event") && at("{")) values(made);
    noteExtent(name, start, name.end);
    section(kind.is("choices") ? kind.text : kind.text + 's').add(name.text, std::move(made));
  }

  [[noreturn]] void failNoDeclaration() const {
    report_->offer({}, next().text, declarationWords);
    if (position_ == 0 && at("{")) fail(next(), "this looks like JSON: give the file a name that ends in .json");
    if (at("}") || at("on") || at("every") || at("modify"))
      fail(next(), "this stands outside any component: is there one } too many before it?");
    if (at("prefab") || at("unit") || at("table"))
      fail(next(), "a .rules file has only code: units and tables go in JSON or in a spreadsheet");
    const std::string_view likely =
        next().kind == Token::Kind::name ? likelySpelling(next().text, declarationWords) : "";
    if (!likely.empty() && likely != next().text)
      fail(next(), formatted("unknown declaration {}; did you mean {}?", quote(next().text), quote(likely)));
    unexpected("component, function, event, choices or include");
  }

  void choices(JsonTree& made) {
    JsonTree& words = made.add("words", treeAt(next(), Value::List()));
    expect("{");
    items("}", [&] { words.items.push_back(word("a word")); });
  }

  void function(JsonTree& made) {
    JsonTree& takes = made.add("takes", treeAt(next(), Value::List()));
    expect("(");
    items(")", [&] {
      const Token name = takeName("a parameter's name");
      if (!accept(":")) fail(name, formatted("a parameter needs a type, as in {}: number", name.text));
      const JsonTree own = type();
      // With the type in its own place, and nothing but spaces before it.
      JsonTree& parameter = takes.items.emplace_back(code(name.offset, name.end));
      std::string text = name.text + ':';
      text.resize(own.place.offset - name.offset, ' ');
      parameter.scalar = text + own.scalar.as<std::string>();
    });
    if (at(":") || at("-")) fail(next(), "leave out the result's type: it follows from what the function returns");
    JsonTree body = block();
    // A last `return` is what JSON calls "returns", so that a patch of either form fits a function of the other.
    const std::size_t begin = body.place.offset;
    const Code read = parseCode(body.scalar.as<std::string_view>(), WrittenIn::rulesFile);
    if (read.mistakes.empty() && !read.statements.empty() && read.statements.back().hasValue) {
      const Statement& ending = read.statements.back();
      made.add("returns", code(begin + ending.value.outerBegin, begin + ending.value.outerEnd));
      body = code(begin, begin + ending.start.offset);
    }
    made.add("do", std::move(body));
  }

  static constexpr const char* neverClosed = "this { is never closed";

  JsonTree file_{Value::Map(), {}};
  /// That of the declaration that is being read.
  std::size_t indent_ = 0;
};

}  // namespace

std::unique_ptr<Document> parseRulesFile(std::string bytes, const std::string& file, Report& report) {
  const std::shared_ptr<const Source> source = decodeSource(std::move(bytes), file, report);
  if (!source) return nullptr;
  const std::size_t errors = report.errors();
  std::unique_ptr<Document> document = FileParser(*source, report).read();
  if (report.log != nullptr) report.log->files.back().isBroken = report.errors() != errors;
  document->source = source;
  return document;
}

}  // namespace rondel::detail::lang
