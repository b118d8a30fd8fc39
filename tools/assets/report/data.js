// What the command puts in the page. The other scripts share one scope with this, in the order of src/report/page.cpp.

/**
 * @typedef {number | "Infinity" | "-Infinity" | "NaN"} Figure JSON has no numbers for these three.
 *
 * @typedef {object} FightData A record, as src/report/event_tree.cpp writes it and `Fight` reads it.
 * @property {string[]} words
 * @property {[name: string, prefab: string, id: string][]} units
 * @property {string} rows These three are whole numbers with commas between.
 * @property {string} notes
 * @property {string} writes
 *
 * @typedef {object} Cell
 * @property {number | null} attacks
 * @property {number | null} seconds
 * @property {{attacks: string, seconds: string}} [shown] As `rondel matrix` prints them. Missing if no run ends in a kill.
 * @property {boolean} [dice]
 * @property {number} [runs]
 * @property {number} [kills]
 * @property {number} [attackerDeaths]
 * @property {[first: number, end: number] | null} [rows] Those of its first attack.
 *
 * @typedef {{files: string[], attackers: string[], defenders: string[], cells: Cell[], fight: FightData, error?: string}} Matrix
 *
 * @typedef {{number: number, played: number, dt: number}} Round See src/report/round.hpp.
 * @typedef {[step: number, played: number, dt: number, value: Figure | null]} Point See src/report/curve.hpp.
 * @typedef {{name: string, points: Point[]}} Series
 *
 * @typedef {object} Unit
 * @property {string} name
 * @property {number} unit Its index in the record, or 0.
 * @property {Point[]} health Empty if it never has any, as `shield` is.
 * @property {Point[]} shield
 * @property {Series[]} fields The other number fields that the scenario names, such as "Mana.value".
 * @property {Series[]} effects By prefab. A value is the number of stacks, or null while the effect does not hold.
 * @property {boolean} destroyed
 *
 * @typedef {[row: number, line: number, round: number, played: number, dt: number]} Occasion Where a round's rows begin.
 * @typedef {{action: "restore" | "load", round: Round, line: number, from: number, to: number}} Jump
 *
 * @typedef {object} Problem A failed expectation, or the error that ended the run.
 * @property {string} message
 * @property {string} explanation As `rondel run` prints it.
 * @property {Round} found The last round before it showed.
 * @property {number | null} row The one that last changed the value, kept it from changing, or threw.
 *
 * @typedef {object} Scenario
 * @property {string} file
 * @property {string} doc
 * @property {Problem[]} problems
 * @property {number} problemsLeftOut
 * @property {Round} last
 * @property {Jump[]} jumps
 * @property {Unit[]} units
 * @property {boolean} unitsCut Whether units are left out, or some fields or effects of one.
 * @property {FightData} fight
 * @property {Occasion[]} occasions
 * @property {boolean} fightCut
 *
 * @typedef {object} ReportData
 * @property {string[]} paths
 * @property {string} error Why some files do not load, or empty.
 * @property {Matrix[]} matrices
 * @property {string} whyNoMatrix
 * @property {Scenario[]} scenarios
 * @property {number} [version] Set by `report --serve`.
 * @property {string[]} [passOver] Set by an inspector, with none of the others.
 *
 * @typedef {{id: string, name: string, prefab: string, life: string}} Mention
 * @typedef {{name: string, value: string, base: string | null, madeOf: string[]}} FieldState `base` is null if it cannot be typed in.
 *
 * @typedef {object} InspectionParts
 * @property {Mention | null} parent
 * @property {{name: string, life: string, fields: FieldState[]}[]} components
 * @property {Mention[]} children
 * @property {number} moreChildren
 * @property {{keyword: string, handlers: string[]}[]} chains
 * @typedef {Mention & InspectionParts} Inspection
 *
 * @typedef {{id: string, name: string, prefab: string, depth: number, children: number}} EntityRow
 *
 * @typedef {object} LiveState
 * @property {number} time
 * @property {number} size
 * @property {boolean} paused
 * @property {boolean} allowEdits
 * @property {{rows: EntityRow[], count: number}} entities
 * @property {Inspection | null} chosen
 * @property {FightData} [fight]
 */

/** @returns {ReportData} */
function readData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "");
}
