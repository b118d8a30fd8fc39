#include "support/files.hpp"

#include <cmath>
#include <sstream>

using namespace rondel;
using namespace test;
using namespace std::string_literals;

namespace {

std::string utf16(std::u16string_view text, bool bigEndian) {
  std::string bytes;
  for (const char16_t unit : text) {
    for (const bool high : {bigEndian, !bigEndian}) bytes += static_cast<char>(high ? unit >> 8U : unit & 0xffU);
  }
  return bytes;
}

double maxOf(const Library& library, std::string_view name) { return library.prefab(name).getComponent<Life>()->max; }

}  // namespace

TEST_CASE("files as people save them read as the clean file does, with no warning") {
  const std::u16string wide = u"\ufeff{\"prefabs\": {\"é😀\": {\"components\": {\"Life\": {\"max\": 2.5}}}}}\r\n";
  const std::string inner = R"("prefabs": {"é😀": {"components": {"Life": {"max": 2.5}}}})";
  for (const std::string& text : {
           "\xef\xbb\xbf{" + inner + "}",
           "// a comment\r{\r" + inner + ", /* another, with \" and } */\r} // the end",
           "{\r\n\t\"doc\": \"a // b /* c\",\u00a0" + inner + ",\r\n}\r\n\r\n",
           utf16(wide, false),
           utf16(wide, true),
           utf16(wide.substr(1), false),
       }) {
    const Library library = load(text);
    CHECK(maxOf(library, "é😀") == 2.5);
    CHECK(library.warnings().empty());
  }
}

TEST_CASE("a locale with a decimal comma changes nothing") {
  struct Comma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
  const Library library = load(R"({"prefabs": {"a": {"components": {"Life": {"max": 2.5, "health": "1.5"}}}}})");
  const std::string json = toJson(0.5);
  std::locale::global(before);
  CHECK(maxOf(library, "a") == 2.5);
  CHECK(json == "0.5");
}

TEST_CASE("what is forgiven gets a warning, which --strict makes an error") {
  const Folder folder;
  write("a.json",
        "{\"Prefabs\": {\"M\xfcller\": {\"abstract\": \"TRUE\", \"components\": {\" life\": {\"MAX\": \" 7 \"}}}, "
        "\"b\": {\"extends\": \"M\xdcLLER\"}}}");
  Registry registry = standardRegistry();
  const Library library = loadLibrary(registry, {"a.json"});
  CHECK(maxOf(library, "b") == 7);
  CHECK(library.warnings().size() == 7);
  expectParts(errorOf<LoadError>([&] { loadLibrary(registry, {"a.json"}, {.strict = true}); }),
              {"error: \"Prefabs\"", "Windows-1252"});
}

TEST_CASE("a near miss of a keyword, an extra value or an element is delivered, with a warning") {
  const std::string text = R"({"steps": [
    {"spawn": {"Life": {}, "Resistance": {"factors": {"fire": 0}}}, "as": "a"},
    {"dispatch": "damagd", "to": "a"},
    {"dispatch": "damaged", "to": "a", "data": {"amount": 1, "peircing": true, "element": "fier", "weather": 1}},
    {"expect": {"event.peircing": true, "a.Life.health": 99}}]})";
  const std::string said = diagnose(text);
  expectParts(said,
              {":3:", "warning", "\"damaged\"?", ":4:", "warning", "\"piercing\"?", ":4:", "warning", "\"fire\"?"});
  CHECK(said.find("\"weather\" is") == std::string::npos);
  CHECK(play(text).empty());
}

TEST_CASE("what is not JSON gets an error that names the cause and the place") {
  const std::vector<std::pair<std::string, Strings>> cases{
      {"", {":1:1:", "empty"}},
      {" // nothing\n", {"empty"}},
      {"{\"doc\": \"a", {":1:11:", "cut off"}},
      {"{\"prefabs\": {\n", {":1:14:", "cut off"}},
      {"{} {}", {":1:4:", "after the end"}},
      {"{}\0{"s, {":1:3:", "NUL"}},
      {"{'doc': 1}", {":1:2:", "single quote"}},
      {"{\"doc”: \"x\"}", {":1:6:", "curly quote"}},
      {"{doc: 1}", {":1:2:", "key in double quotes"}},
      {"{\"doc\" 1}", {":1:8:", "colon"}},
      {"{\"seed\": 1,5}", {":1:12:", "decimal point"}},
      {"{\"seed\": 05}", {":1:10:", "\"05\" is not a number"}},
      {"{\"seed\": 5px}", {":1:10:", "\"5px\" is not a number"}},
      {"{\"seed\": NaN}", {"not a number"}},
      {"{\"seed\": True}", {"small letters"}},
      {"{\"seed\": nullx}", {"nullx"}},
      {R"({"doc": "C:\units"})", {"escape"}},
      {R"({"doc": "C:\mods"})", {":1:12:", "backslash"}},
      {"{\"doc\": \"a\nb\"}", {":1:9:", "closing quote"}},
      {"{\"include\": [,]}", {":1:14:", "expected a value"}},
      {"{\"include\": [\"a\"}", {":1:17:", "expected ]"}},
      {"{ /* open", {":1:3:", "never closed"}},
      {"[]", {"must be an object"}},
      {"{\"version\": 2, \"future\": 1}", {"version 2"}},
      {"{\"doc\": \"勇者\" x}", {":1:13:", "comma"}},
      {"\xff\xfe{\0}"s, {"UTF-16"}},
  };
  for (const auto& [text, parts] : cases) expectParts(diagnose(text), parts);
}

TEST_CASE("a diagnostic shows the line and a caret, and nothing that a terminal would obey") {
  CHECK(diagnose("{\n  \"prefab\": {} // \x1b[2J\n}") ==
        "units.json:2:3: error: unknown key \"prefab\" in the file; did you mean \"prefabs\"?\n"
        "    2 |   \"prefab\": {} // \ufffd[2J\n"
        "      |   ^\n");
}

TEST_CASE("one run reports all independent mistakes, and a failed load changes nothing") {
  const Folder folder;
  write("a.json",
        "{\"prefabs\": {\"a\": {\"components\": {\n\"Life\": {\"mx\": 1},\n\"Armor\": {\"reduction\": -1}}},\n\"ok\": "
        "{}}}");
  write("b.json", "{\"prefabs\": {\"b\": ");
  write("c.json", R"({"prefabs": {"c": {"extends": "b"}}})");
  Registry registry = standardRegistry();
  try {
    loadLibrary(registry, {"."});
    FAIL("it loaded");
  } catch (const LoadError& error) {
    CHECK(error.diagnostics().size() == 3);
  }
  CHECK_FALSE(registry.findPrefab("ok"));
}

TEST_CASE("each limit gives an error that names it") {
  const Folder folder;
  write("big.json", "{}");
  std::filesystem::resize_file("big.json", (64U << 20U) + 1);
  expectParts(cli({"check", "big.json"}).err, {"big.json: error", "64 MiB"});
  expectParts(diagnose(std::string(100'000, '[')), {"64 levels"});
  expectParts(diagnose(R"({"steps": [{"update": 1, "times": 10000001}, {"spawn": {}, "count": 1e30}]})"),
              {"times", "10,000,000", "count", "10,000,000"});
}

TEST_CASE("each of the bad files is refused at its line, in its words") {
  std::istringstream table(read(source("tests/bad_files/expected.tsv")));
  std::string row;
  std::getline(table, row);
  int refused = 0;
  for (std::string file, group, line, words; std::getline(table, row); words.clear()) {
    std::istringstream(row) >> file >> group >> line >> words;
    INFO(file);
    const std::filesystem::path path = source("tests/bad_files") / file;
    const Ran ran = cli({read(path).find("\"steps\"") != std::string::npos ? "run" : "check", path});
    CHECK(ran.status == 2);
    if (line != "-") expectParts(ran.err, {file.append(":").append(line).append(":"), "error: "});
    std::istringstream each(words);
    for (std::string word; std::getline(each, word, '|');) expectParts(ran.err, {word});
    ++refused;
  }
  CHECK(refused == 36);
}

TEST_CASE("JSON that we write reads back exactly") {
  const Folder folder;
  const Value value =
      Value::Map{{"a\"\\\n\x01é", Value::List{0.1, 1e300, -5, ~std::uint64_t{0}, true, nullptr, Value::Map{}}}};
  for (const int expand : {0, 5}) {
    writeFile("a.json", toJson(value, expand));
    CHECK(readJson("a.json") == value);
  }
  CHECK(toJson(Value::List{-0.0, std::nan(""), "\xff"}) == "[-0.0, \"NaN\", \"\ufffd\"]");
}

TEST_CASE("what would silently mean something else gets a warning, and what is meant gets none") {
  const auto steps = [](const std::string& more) {
    return diagnose(
        R"({"steps": [{"spawn": {"Resistance": {"factors": {"fire": 2, "wind": 1, "mind": 1}}}, "as": "a"},)" +
        ('\n' + more) + "]}");
  };
  const std::string hit = R"({"dispatch": "damaged", "to": "a", "data": {"element": "fier"}})";
  expectParts(steps(hit + ',' + hit), {":2:", "\"fier\" is used as written"});
  expectParts(steps(R"({"spawn": {"Resistance": {"factors": {"Fire": 1}}}})"), {":2:", "did you mean \"fire\""});
  expectParts(steps(R"({"dispatch": "healed", "to": "a"}, {"expect": {"event.blocked": 0}})"),
              {"nothing declares or sends"});
  expectParts(steps(R"({"attach": "Armor", "to": "a", "with": {"reduction": {"$add": 5}}})"),
              {"starts from the defaults"});
  CHECK(steps(R"({"spawn": {"Attack": {"element": "wind"}}})").empty());
  expectParts(diagnose(R"({"prefabs": {"a": {"components": {"Life": {"health": 500}, "Armr": {}}}}})"),
              {"at most max", "Armr"});
}

TEST_CASE("a file has one encoding, whatever its comments hold") {
  const auto nameIn = [](const std::string& name, const std::string& comment = "") {
    return std::string(load("{\"prefabs\": {\"" + name + "\": {}}} // " + comment).prefabs().front().name());
  };
  CHECK(nameIn("\x84gro\xdf\x93") == "„groß“");
  CHECK(nameIn("Müller", "caf\xe9") == "Müller");
  CHECK(nameIn("M\xfcller", "\x81\x90") == "Müller");
}

TEST_CASE("names match loosely in any script, and however an accent is composed") {
  for (const auto& [name, typed] :
       {std::pair{"ձի", "ՁԻ"}, {"rồng", "RỒNG"}, {"їжак", "ЇЖАК"}, {"straße", "STRASSE"}, {"é", "e\u0301"}}) {
    const std::string text = std::string(R"({"prefabs": {")") + name + R"(": {}, "b": {"extends": ")" + typed + "\"}}}";
    expectParts(diagnose(text), {"warning", "is read as"});
  }
}

TEST_CASE("definitions at the top level get one error, which says where they go") {
  const std::string said = diagnose(R"({"roc": {"components": {}}, "dog": {}, "seer": {"extends": "roc"}})");
  expectParts(said, {":1:2:", "2 more", R"(go under "prefabs")"});
  CHECK(said.find("error") == said.rfind("error"));
  expectParts(diagnose(R"({"Thorns": {"rules": []}})"), {R"(go under "components")"});
  CHECK(diagnose(R"({"roc": 1})").find("did you mean") == std::string::npos);
}

TEST_CASE("a dangling link is called one") {
  const Folder folder;
  std::filesystem::create_symlink("gone.json", "a.json");
  const std::string said = cli({"check", "."}).err;
  expectParts(said, {"a.json", "link to \"gone.json\""});
  CHECK(said.find("did you mean") == std::string::npos);
}
