#pragma once

#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/detail/workspace.hpp>

#include "support/files.hpp"

namespace test {

using rondel::detail::TextPosition;
using rondel::detail::TextRange;
using rondel::detail::Workspace;
using Files = std::map<std::string, std::string>;

inline TextPosition positionAt(std::string_view text, std::size_t offset) {
  TextPosition position;
  for (const char letter : text.substr(0, offset)) {
    const auto byte = static_cast<unsigned char>(letter);
    position = letter == '\n' ? TextPosition{position.line + 1, 0}
                              : TextPosition{position.line, position.character + (byte >= 0xf0      ? 2
                                                                                  : byte >> 6U == 2 ? 0
                                                                                                    : 1)};
  }
  return position;
}

inline std::string textIn(std::string_view text, TextRange range) {
  const std::size_t begin = rondel::detail::offsetIn(text, range.begin);
  return std::string(text.substr(begin, rondel::detail::offsetIn(text, range.end) - begin));
}

/// Some files in a folder that an editor has open.
class Game {
 public:
  explicit Game(const Files& files = {}) : workspace(standardRegistry()) {
    for (const auto& [name, text] : files) write(name, text);
    workspace.setFolders({"."});
  }

  static std::filesystem::path file(const std::string& name) { return Workspace::identityOf(name); }
  static std::string nameOf(const std::filesystem::path& path) { return path.lexically_relative(file(".")).string(); }

  /// Where `^` stands in the first `part` of the file on disk.
  static TextPosition at(const std::string& name, std::string part) {
    const std::size_t mark = part.find('^');
    const std::string text = read(name);
    const std::size_t start = text.find(part.erase(mark, 1));
    REQUIRE(start != std::string::npos);
    return positionAt(text, start + mark);
  }

  /// Opens the file with this text, and gives the place of its `^`, which it leaves out.
  TextPosition type(const std::string& name, std::string text) {
    const std::size_t mark = text.find('^');
    const TextPosition position = positionAt(text, mark);
    workspace.setText(file(name), mark != std::string::npos ? text.erase(mark, 1) : text);
    return position;
  }

  /// Makes all but the doubtful changes on disk.
  static void save(const rondel::detail::Renaming& renaming) {
    for (const auto& [path, changes] : renaming.changes) {
      std::string text = read(path);
      for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
        if (change->why != rondel::detail::Renaming::Change::Why::doubt)
          text.replace(rondel::detail::offsetIn(text, change->range.begin), textIn(text, change->range).size(),
                       change->text);
      }
      rondel::writeFile(path, text);
    }
  }

  /// "file:line: message", for each.
  Strings problems() {
    Strings all;
    for (const auto& [path, own] : workspace.check()) {
      for (const auto& one : own)
        all.push_back(nameOf(path) + ':' + std::to_string(one.range.begin.line + 1) + ": " + one.message);
    }
    return all;
  }

  Folder folder;
  Workspace workspace;
};

/// A game that has each kind of name, in each kind of file.
inline Files smallGame() {
  return {{"game.rules", R"(choices Stance { calm, angry }

/// It goes off.
event explode { power = 1 }

/// Twice as much.
function doubled(n: number, stance: Stance) { return stance == 'angry' ? 2 * n : n }

/// Grows with each wound.
component Rage {
  /// How angry it is.
  level = 0 {min: 0, atMost: 'cap'}
  cap = 10
  stance: Stance
  pet: prefab = 'wolf'

  modify Attack.damage { add: level }

  on damaged priority 50 {
    let gain = doubled(event.amount, stance)
    level += gain + loot[kind(self)]
  }

  on explode { spawn('wolf', {Rage: {level: event.power}}) }
}
)"},
          {"units.json", R"({
  "tables": {"loot": {"orc": 1, "wolf": 0, "chief": 0}},
  "components": {"Calm": {"fields": {"rate": 2}, "rules": [{"every": "rate", "do": "self.Rage.level -= rate"}]}},
  "prefabs": {
    "orc": {"doc": "Green.", "components": {"Life": {"max": 60}, "Attack": {}, "Armor": {}, "Rage": {"cap": 50, "stance": "angry"}}},
    "wolf": {"components": {"Life": {}, "Rage": {}, "Calm": {"rate": 3}, "Appearance": {"sprite": "wolf"}}}
  }
}
)"},
          {"army.units.csv", "name,extends,Rage.cap,Rage.pet,Life.max\nchief,orc,80,wolf\n"},
          {"tests/fight.json", R"({
  "include": ["../game.rules", "../units.json", "../army.units.csv"],
  "steps": [
    {"spawn": "chief", "as": "boss"},
    {"dispatch": "damaged", "to": "boss", "data": {"amount": 4}},
    {"dispatch": "explode", "to": "boss", "data": {"power": 2}},
    {"expect": {"boss.Rage.cap": 80, "event.power": 2}},
    {"check": "boss.Rage.level > 0 && count(entities('Rage')) == 2"}
  ]
}
)"}};
}

}  // namespace test
