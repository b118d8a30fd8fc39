const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const files = {
  "game.rules": "/// Grows with *each* [wound](x).\ncomponent Rage {\n  /// How angry it is.\n  level = 0 {min: 0}\n\n" +
    "  /// Before Life.\n  on damaged priority 50 { /* 😀 */ level += max(1, event.amount) }\n}\n",
  "units.json": '{"prefabs": {\r\n  "orc": {"doc": "Green.", "components": {"Life": {"max": 60}, "Armor": {}, "Rage": {"level": 2},\r\n' +
    '    "Appearance": {"sprite": "orc"}}}\r\n}}\r\n',
  "армия 1%.units.csv": "name,extends,Rage.level,Life.max\nchief,orc,5,\n",
  "fight.json": '{"include": ["game.rules", "units.json", "армия 1%.units.csv"], "steps": [\n{"spawn": "chief", "as": "boss"},\n' +
    '{"dispatch": "damaged", "to": "boss", "data": {"amount": 4}},\n{"check": "boss.Rage.level > 5"}]}\n',
};

/** A small game, in a folder with an awkward name that is reached through a link. It goes when the test ends. */
function gameFolder(context) {
  const outer = fs.mkdtempSync(path.join(os.tmpdir(), "rondel-"));
  context.after(() => fs.rmSync(outer, { recursive: true }));
  const folder = path.join(outer, "my game #1 (é)");
  fs.mkdirSync(path.join(outer, "real"));
  fs.symlinkSync("real", folder);
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
  return folder;
}

module.exports = { files, gameFolder, rondel: path.join(process.env.RONDEL_BIN, "rondel") };
