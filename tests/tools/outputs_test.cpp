// What the commands write, and what they must never write over.

#include <rondel/tools.hpp>

#include "tools/balance.hpp"

using namespace rondel;
using namespace test;

namespace fs = std::filesystem;

TEST_CASE_METHOD(Barracks, "no option writes over what a person wrote, even with mistakes in it") {
  write("s.json", R"({"steps": []})");
  using namespace std::string_literals;
  for (const std::string& text : {R"({"prefabs": {"a": {} "b": {}}})"s, R"({"prefa)"s, R"({"Prefabs": {}})"s,
                                  R"({"orc": {"components": {}}})"s, "<<<<<<< HEAD\n{\"steps\": []}"s, "{prefabs: {}}"s,
                                  "// units\n{"s, "\xff\xfe{\0\"\0"s, R"({"doc": "to do"})"s}) {
    for (const char* file : {"mine.json", "MINE.JSON", "mine.jsonc", "mine"}) {
      write(file, text);
      expectRefusal({"matrix", "units.json", "-o", file}, {"would write over"});
      expectRefusal({"run", "s.json", "--save", file}, {"would write over"});
      expectRefusal({"run", "s.json", "--junit", file}, {"would write"});
      CHECK(read(file) == text);
    }
  }
  write("empty.json", "{}");
  expectRefusal({"schema", "empty.json", "-o", "./empty.json"}, {"one of the files to read"});
}

TEST_CASE_METHOD(Barracks, "an earlier result may be written over") {
  write("s.json", R"({"steps": [{"spawn": {"Life": {}}}]})");
  const std::vector<Strings> commands{{"run", "s.json", "--junit"},
                                      {"schema", "units.json", "-o"},
                                      {"components", "-o"},
                                      {"components", "--markdown", "-o"},
                                      {"report", "s.json", "-o"},
                                      {"matrix", "units.json", "--runs", "1", "--json", "-o"},
                                      {"duel", "orc", "orc", "units.json", "--runs", "1", "--json", "-o"},
                                      {"run", "s.json", "--save"}};
  for (Strings command : commands) {
    command.emplace_back("out");
    for (int time = 0; time < 2; ++time) CHECK(cli(command).status == 0);
  }
}

TEST_CASE_METHOD(Barracks, "only a save replaces a save, and only a shard a shard") {
  write("s.json", R"({"steps": [{"spawn": {"Life": {}}}], "measures": {"one": "1"}})");
  const Strings saving{"run", "s.json", "--save"};
  const Strings sharding{"simulate", "s.json", "--runs", "2", "--shard", "1/2", "--json", "-o"};
  const std::vector<Strings> commands{saving,
                                      sharding,
                                      {"run", "s.json", "--junit"},
                                      {"simulate", "s.json", "--json", "-o"},
                                      {"simulate", "s.json", "--html"},
                                      {"schema", "-o"},
                                      {"components", "-o"},
                                      {"export", "units.json", "-o"},
                                      {"report", "s.json", "-o"},
                                      {"matrix", "units.json", "-o"},
                                      {"diff", "units.json", "units.json", "-o"},
                                      {"duel", "orc", "orc", "units.json", "-o"},
                                      {"merge", "units.json", "-o"}};
  const auto to = [](Strings command, const char* file) {
    command.emplace_back(file);
    return command;
  };
  for (const auto& [writer, file, what] : {std::tuple{saving, "slot", "is a save"}, {sharding, "part", "is a shard"}}) {
    for (int time = 0; time < 2; ++time) REQUIRE(cli(to(writer, file)).status == 0);
    const std::string stored = read(file);
    for (const Strings& command : commands) {
      if (command != writer) expectRefusal(to(command, file), {"would write over", what});
    }
    CHECK(read(file) == stored);
  }
  write("damaged.save.json", "ndel save");
  expectRefusal({"simulate", "s.json", "-o", "damaged.save.json"}, {"is a save"});
  expectRefusal({"simulate", "s.json", "-o", "new", "--html", "./new"}, {"both name"});
}

TEST_CASE_METHOD(Barracks, "a person's sheet is kept, however like a result its titles are") {
  for (const auto& [file, text] : {std::pair{"chart.csv", "attacker/defender,fire\nwater,2\n"},
                                   {"loot.csv", "item,mean,low,high\ncoin,2,1,3\n"},
                                   {"tabs.csv", "key\tfire\nwater\t2\n"},
                                   {"units.xlsx", "PK\3\4"},
                                   {"old.json", R"({"retired": ["Mana"]})"}}) {
    write(file, text);
    expectRefusal({"export", "units.json", "-o", file}, {"would write over"});
  }
  write("s.json",
        R"({"include": "units.json", "steps": [{"spawn": "orc", "as": "o"}], "measures": {"é": "o.Life.max"}})");
  for (Strings command :
       {Strings{"matrix", "units.json", "--attackers", "orc", "--runs", "1"},
        {"simulate", "s.json", "--runs", "1"},
        {"simulate", "s.json", "--exact"},
        {"simulate", "s.json", "--exact", "--sweep", "orc.Life.max=1,2"},
        {"simulate", "s.json", "--exact", "--sweep", "orc.Life.max=1", "--sweep", "orc.Attack.hits=1"}}) {
    command.insert(command.end(), {"--csv", "-o", "result.csv"});
    for (int time = 0; time < 2; ++time) CHECK(cli(command).status == 0);
    const std::string result = read("result.csv");
    write("result.csv", std::string(result).insert(result.find('\n'), ",my notes"));
    expectRefusal(command, {"would write over"});
    write("result.csv", result);
  }
}

TEST_CASE_METHOD(Barracks,
                 "a path that cannot be written is refused before the work, and a late failure keeps the result") {
  fs::create_directory("folder");
  for (const char* file : {"nowhere/a.json", "folder", "units.json/a"})
    expectRefusal({"duel", "orc", "orc", "units.json", "--runs", "1000000000000", "-o", file}, {"cannot write"});
  const Ran ran = cli({"duel", "orc", "orc", "units.json", "--runs", "1", "-o", "/dev/full"});
  CHECK(ran.status == 2);
  expectParts(ran.out, {"orc against orc"});
}

TEST_CASE("a write keeps permissions and links, and leaves a read-only file alone") {
  const Folder folder;
  fs::create_directory("sub");
  fs::create_symlink("real", "sub/link");
  writeFile("sub/link", "first");
  CHECK(fs::is_symlink("sub/link"));
  fs::permissions("sub/real", fs::perms(0640));
  writeFile("sub/link", "second");
  CHECK(fs::status("sub/real").permissions() == fs::perms(0640));
  fs::permissions("sub/real", fs::perms(0444));
  expectParts(errorOf([] { writeFile("sub/link", "third"); }), {"read-only"});
  CHECK(read("sub/real") == "second");
}

TEST_CASE_METHOD(Barracks, "a path or a name is taken as it was typed") {
  for (const char* name : {"[old]", "[a,b]", "[]", "{}", "++", "%%", "[[x]]"}) {
    write(fs::path(name) / "a.json",
          R"({"prefabs": {")" + std::string(name) + R"(": {"components": {"Life": {}, "Attack": {"damage": 50}}}}})");
    expectParts(cli({"matrix", name, "--attackers", name, std::string("--defenders=") + name}).out, {name, "2 (1 s)"});
    CHECK(cli({"show", name, name}).status == 0);
  }
}

TEST_CASE_METHOD(Barracks, "users' text stays text in Markdown") {
  write("none.json", "{}");
  for (const auto& [name, shown] : {std::pair{"@boss", "`@boss`"},
                                    {"1. boss", "1\\. boss"},
                                    {"- imp", "\\- imp"},
                                    {"orc #12", "orc `#12`"},
                                    {"`a`", "\\`a\\`"},
                                    {"www.a.b", "`www.a.b`"},
                                    {"$x$", "\\$x\\$"},
                                    {"bw:marine", "bw:marine"}}) {
    write("a.json", R"({"prefabs": {")" + std::string(name) + R"(": {"components": {"Life": {}, "Attack": {}}}}})");
    expectParts(cli({"diff", "none.json", "a.json", "--markdown"}).out,
                {std::string("- ") + shown + " is a new attacker"});
  }
}

TEST_CASE_METHOD(Barracks, "no control code and no change of direction reaches a terminal") {
  write(
      "a.json",
      R"({"components": {"H\u009b\u202e": {"doc": "\u009b", "fields": {"n\u009b": 0}, "rules": [{"on": "healed", "do": "n\u009b /= 0"}]}},
    "prefabs": {"o\u009b\u202e": {"components": {"Life": {}, "Attack": {}, "H\u009b\u202e": {}}}},
    "steps": [{"spawn": "o\u009b\u202e", "as": "a\u202e"}, {"expect": {"a\u202e": false}}, {"dispatch": "healed", "to": "a\u202e"}]})");
  write("b.json", "{\"\xc2\x9b\xe2\x80\xae\xe2\x80\xac\": 1}");
  for (const Strings& command : {Strings{"run", "a.json", "--trace"},
                                 {"run", "a.json", "--json"},
                                 {"matrix", "a.json"},
                                 {"matrix", "a.json", "--csv"},
                                 {"components", "a.json"},
                                 {"check", "b.json"},
                                 {"check", "\xc2\x9b"}}) {
    const Ran ran = cli(command);
    const std::string said = ran.out + ran.err;
    INFO(said);
    expectParts(said, {"\\u009b"});
    CHECK(said.find("\xc2\x9b") == std::string::npos);
    CHECK(said.find("\xe2\x80") == std::string::npos);
  }
}
