// node pokemon_fights.js FOLDER COUNT SEED: draws random doubles fights, plays them in @pkmn/sim, and writes each into
// FOLDER as a scenario that expects the simulator's health after every turn. tools/pokemon runs this, and replays them.
//
// The ruleset gives only the names to draw from. Every number that is expected comes from the simulator.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { Battle, Dex, PRNG, Pokemon } = require("@pkmn/sim");

/**
 * @typedef {object} Member One Pokémon of a fight, in the ruleset's names.
 * @property {string} species
 * @property {string} ability
 * @property {string} item
 * @property {string[]} moves
 * @property {Record<string, number>} training
 *
 * @typedef {object} Choice
 * @property {number} user A place in `places`.
 * @property {string} move
 * @property {number | null} target A place, or null for a move that has a reach of its own.
 *
 * @typedef {{luck: number, choices: Choice[], health: number[]}} Turn
 * @typedef {{members: Member[], turns: Turn[], over: boolean, tied: boolean}} Fight
 */

const ruleset = path.join(__dirname, "../../prefabs/rulesets/pokemon_doubles");
const prefix = "pokemon:";
const sides = ["red", "blue"];
const places = ["red1", "red2", "blue1", "blue2"];
/** The ruleset's name for each of the simulator's stats. */
const statNames = { hp: "health", atk: "attack", def: "defense", spa: "spAttack", spd: "spDefense", spe: "speed" };
/** Some fights cannot end, as when each that is left is immune to the other. */
const mostTurns = 100;

/** @param {string} file Of the ruleset. Its comments are on lines of their own. */
function readRules(file) {
  return JSON.parse(fs.readFileSync(path.join(ruleset, file), "utf8").replace(/^\s*\/\/.*$/gm, ""));
}

/** @param {string} prefab */
const unprefixed = (prefab) => prefab.slice(prefix.length);

const allSpecies = Object.entries(readRules("species.json").prefabs)
  .filter(([, prefab]) => !prefab.abstract)
  .map(([name, prefab]) => ({ species: unprefixed(name), ability: unprefixed(prefab.children[0].extends) }));
const allItems = Object.keys(readRules("items.json").prefabs).map(unprefixed);
const allMoves = Object.keys(readRules("moves.json").tables.moves);
const attacks = allMoves.filter((move) => Dex.moves.get(move).category !== "Status");
const statusMoves = allMoves.filter((move) => !attacks.includes(move));

/** The simulator's dice, which all fall at `luck` 256ths of their range. */
class PinnedDice extends PRNG {
  luck = 0;
  /** Whether the simulator had to put two Pokémon of equal speed in order. */
  tied = false;

  constructor() {
    super("0,0,0,0");
    this.rng = { next: () => this.luck * 2 ** 24, getSeed: () => this.startingSeed };
  }

  /**
   * The simulator shuffles just what ties in a sort by speed: Pokémon, their actions or their handlers.
   * @override
   * @param {any[]} items
   */
  shuffle(items, start = 0, end = items.length) {
    const owners = items.slice(start, end).map((item) => item.effectHolder ?? item.pokemon ?? item);
    if (new Set(owners.filter((owner) => owner instanceof Pokemon && !owner.fainted)).size > 1) this.tied = true;
  }
}

/**
 * Any species may have any moves: two attacks, and two that do no damage. A Choice item holds it to the first that it
 * uses, so with one of those all are attacks.
 * @param {PRNG} random
 * @returns {Member}
 */
function drawMember(random) {
  const item = random.sample(allItems);
  const others = item.startsWith("choice") ? attacks : statusMoves;
  const moves = [attacks, attacks, others, others].map((list) => random.sample(list));
  return {
    ...random.sample(allSpecies),
    item,
    moves: [...new Set(moves)],
    training: Object.fromEntries(Object.values(statNames).map((stat) => [stat, random.random(32)])),
  };
}

/**
 * @param {Member} member
 * @returns {import("@pkmn/sim").PokemonSet}
 */
function simulatorSet({ species, ability, item, moves, training }) {
  /** @param {(stat: string) => number} value */
  const table = (value) =>
    /** @type {import("@pkmn/sim").StatsTable} */ (
      Object.fromEntries(Object.entries(statNames).map(([id, stat]) => [id, value(stat)]))
    );
  const [evs, ivs] = [table((stat) => 8 * training[stat]), table(() => 31)];
  return { name: "", species, ability, item, moves, evs, ivs, nature: "Serious", gender: "N", level: 50 };
}

/**
 * One of the moves that the simulator allows. A move with one target goes to a foe, or now and then to the ally.
 * @param {PRNG} random
 * @param {Pokemon[]} field
 * @param {Member[]} members
 * @param {number} user
 * @returns {Choice}
 */
function drawChoice(random, field, members, user) {
  const move = random.sample(members[user].moves.filter((_, slot) => !field[user].moveSlots[slot].disabled));
  if (!["normal", "any"].includes(Dex.moves.get(move).target)) return { user, move, target: null };
  const [ally] = field[user].adjacentAllies();
  const target = ally && random.randomChance(1, 10) ? ally : random.sample(field[user].adjacentFoes());
  return { user, move, target: field.indexOf(target) };
}

/**
 * A choice as a player types it.
 * @param {Pokemon[]} field
 * @param {Choice} choice
 */
function command(field, { user, move, target }) {
  const { id, target: reach } = Dex.moves.get(move);
  const aim = reach === "adjacentAlly" ? user ^ 1 : target;
  return aim === null ? `move ${id}` : `move ${id} ${field[user].getLocOf(field[aim])}`;
}

/** @param {Member[]} members */
function startBattle(members) {
  const dice = new PinnedDice();
  const battle = new Battle({
    formatid: Dex.toID("gen9doublescustomgame"),
    prng: dice,
    strictChoices: true,
    p1: { team: members.slice(0, 2).map(simulatorSet) },
    p2: { team: members.slice(2).map(simulatorSet) },
  });
  battle.makeChoices("team 12", "team 12");
  const field = battle.sides.flatMap((side) => side.active);

  /**
   * Returns each one's health afterwards.
   * @param {number} luck
   * @param {Choice[]} choices
   */
  function playTurn(luck, choices) {
    dice.luck = luck;
    const commands = field.map(() => "pass");
    for (const choice of choices) commands[choice.user] = command(field, choice);
    // The ruleset does not count PP, so none may run out.
    for (const slot of field.flatMap((pokemon) => pokemon.moveSlots)) slot.pp = slot.maxpp;
    battle.makeChoices(commands.slice(0, 2).join(), commands.slice(2).join());
    return field.map((pokemon) => pokemon.hp);
  }
  return { battle, dice, field, playTurn };
}

/**
 * @param {PRNG} random
 * @returns {Fight}
 */
function playFight(random) {
  const members = places.map(() => drawMember(random));
  const { battle, dice, field, playTurn } = startBattle(members);
  /** @type {Turn[]} */
  const turns = [];
  while (!battle.ended && turns.length < mostTurns) {
    const luck = random.random(256);
    const choices = field.flatMap((pokemon, user) => (pokemon.fainted ? [] : [drawChoice(random, field, members, user)]));
    turns.push({ luck, choices, health: playTurn(luck, choices) });
  }
  return { members, turns, over: battle.ended, tied: dice.tied };
}

/**
 * Fights with no tie in speed, and how many others were left out.
 * @param {number} count
 * @param {number} seed
 */
function drawFights(count, seed) {
  const random = new PRNG(`sodium,${seed.toString(16).padStart(32, "0")}`);
  const fights = [];
  let tied = 0;
  while (fights.length < count) {
    const fight = playFight(random);
    if (fight.tied) tied += 1;
    else fights.push(fight);
  }
  return { fights, tied };
}

/**
 * JSON on one line, spaced as in the project's other files.
 * @param {unknown} value
 */
const inline = (value) => JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");

/**
 * A fight's steps, in groups.
 * @param {Fight} fight
 * @returns {object[][]}
 */
function stepsOf({ members, turns, over }) {
  const setUp = [
    ...sides.map((side) => ({ spawn: `${prefix}side`, as: side })),
    ...members.flatMap(({ species, item, training }, place) => [
      { spawn: prefix + species, as: places[place], parent: sides[place >> 1], with: { Training: training } },
      { spawn: prefix + item, parent: places[place] },
    ]),
    { dispatch: "battleStarted", to: "world" },
  ];
  /** @param {Choice} choice */
  const chosen = ({ user, move, target }) => `choose(${places[user]}, '${move}', ${target === null ? null : places[target]})`;
  const played = turns.map(({ luck, choices, health }) => [
    { do: choices.map(chosen) },
    { do: `playTurn(${luck})` },
    { check: `healthOf([${places.join(", ")}]) == ${inline(health)}` },
  ]);
  return [setUp, ...played, [{ expect: { "world.Battle.over": over } }]];
}

/**
 * @param {object[][]} groups
 * @param {string} doc
 * @param {string} folder Where it will lie.
 */
function scenario(groups, doc, folder) {
  const rules = path.relative(folder, path.join(ruleset, "rules.json"));
  const steps = groups.map((group) => group.map((step) => `    ${inline(step)}`).join(",\n")).join(",\n\n");
  return `{\n  "doc": ${inline(doc)},\n  "include": ${inline([rules])},\n  "steps": [\n${steps}\n  ]\n}\n`;
}

function main() {
  const [folder, ...numbers] = process.argv.slice(2);
  if (numbers.length !== 2 || !numbers.every((number) => /^\d{1,9}$/.test(number)) || Number(numbers[0]) === 0) {
    console.error("The number of fights must be a whole number from 1, and the seed one from 0, of up to nine digits.");
    process.exit(2);
  }
  const [count, seed] = numbers.map(Number);
  const { fights, tied } = drawFights(count, seed);
  fs.mkdirSync(folder, { recursive: true });
  fights.forEach((fight, index) => {
    const doc = `Fight ${index + 1} of seed ${seed}, as @pkmn/sim played it.`;
    fs.writeFileSync(path.join(folder, `${String(index + 1).padStart(4, "0")}.json`), scenario(stepsOf(fight), doc, folder));
  });
  const turns = fights.reduce((sum, fight) => sum + fight.turns.length, 0);
  const unfinished = fights.filter((fight) => !fight.over).length;
  console.log(`Drew ${count} fights of ${turns} turns in all, and left out ${tied} more for a tie in speed.`);
  if (unfinished > 0) console.log(`${unfinished} had not ended after ${mostTurns} turns, and are compared that far.`);
}

module.exports = { drawFights, scenario, startBattle, stepsOf };
if (require.main === module) main();
