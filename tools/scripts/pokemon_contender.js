// node pokemon_contender.js COUNT [FILE]: the simulator as a contender in the benchmark. It draws that many fights, and
// plays them again for each line "run" of its input. FILE gets them all as one scenario.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");
const { drawFights, scenario, startBattle, stepsOf } = require("./pokemon_fights.js");

const [count, file] = process.argv.slice(2);
const { fights } = drawFights(Number(count), 1);
if (file) {
  const groups = fights.flatMap((fight) => [...stepsOf(fight), [{ restore: "start" }]]);
  fs.writeFileSync(file, scenario([[{ save: "start" }], ...groups], "The benchmark's fights.", path.dirname(file)));
}

/** Returns how many of the scenario's checks hold here. */
function playAll() {
  let held = 0;
  for (const { members, turns, over } of fights) {
    const { battle, playTurn } = startBattle(members);
    for (const { luck, choices, health } of turns) held += Number(playTurn(luck, choices).join() === health.join());
    held += Number(battle.ended === over);
  }
  return held;
}

let checksum = 0;
readline.createInterface({ input: process.stdin }).on("line", (order) => {
  if (order === "run") checksum = playAll();
  console.log(checksum);
});
