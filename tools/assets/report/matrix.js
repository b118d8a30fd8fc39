// The heat map. It shows a page at a time, so that a large one stays quick.

const heatLevels = 5;

/**
 * The share of a cell's runs that end in a kill.
 * @param {Cell} cell
 */
function killRate(cell) {
  return cell.shown ? (cell.kills ?? 1) / (cell.runs ?? 1) : 0;
}

/**
 * The warnings after a cell's figure: that not all runs kill, and that the attacker dies too.
 * @param {Cell} cell
 */
function cellMarks(cell) {
  return (killRate(cell) < 1 ? ` (${cell.kills}/${cell.runs})` : "") + (cell.attackerDeaths ? " †" : "");
}

/** @type {[(cell: Cell) => unknown, string][]} Each sentence of the key, and the cells that call for it. */
const markNotes = [
  [(cell) => cell.dice && cell.shown, "~ marks a mean over seeded runs, where the rules roll dice."],
  [(cell) => cell.shown && killRate(cell) < 1, "(n/m): only n of the m runs ended in a kill, and the mean is of those. These sort after sure kills."],
  [(cell) => cell.shown && cell.attackerDeaths, "† The attacker dies too, at least in some runs."],
];

class HeatMap {
  /** @param {Matrix} matrix */
  constructor(matrix) {
    this.matrix = matrix;
    this.fight = new Fight(matrix.fight);
    /** @type {"attacks" | "seconds"} */
    this.measure = "attacks";
    /** @type {Cell | undefined} */
    this.chosen = undefined;
    this.rows = new Axis("attackers", matrix.attackers, () => this.draw());
    this.columns = new Axis("defenders", matrix.defenders, () => this.draw());
    this.key = html("p", { class: "key quiet" });
    this.frame = html("div", { class: "scroll" });
    this.detail = html("div", { id: "fight", "aria-live": "polite" });
    const measures = chooser("To kill, in", ["attacks", "seconds"], (index) => {
      this.measure = index === 1 ? "seconds" : "attacks";
      this.draw();
    });
    const { rows, columns } = this;
    this.node = html(
      "div",
      {},
      html("p", { class: "quiet" }, "Each row attacks each column. Choose a name to sort by it, or a cell to see why."),
      html("div", { class: "controls" }, measures, rows.control, columns.control, rows.pager.node, columns.pager.node),
      rows.misses,
      columns.misses,
      this.key,
      this.frame,
      this.detail,
    );
    this.draw();
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  cell(row, column) {
    return this.matrix.cells[row * this.matrix.defenders.length + column];
  }

  /**
   * The figure that a cell shows, so that cells which read the same also look and sort the same.
   * @param {Cell} cell
   */
  value(cell) {
    return Number(cell.shown?.[this.measure] ?? 0);
  }

  /**
   * Puts the better killer first. A mean of the few runs that ended in a kill says little, so the surer one wins.
   * @param {Cell} a
   * @param {Cell} b
   */
  compare(a, b) {
    return killRate(b) - killRate(a) || this.value(a) - this.value(b) || (a.attackerDeaths ?? 0) - (b.attackerDeaths ?? 0);
  }

  /** The highest value of each level of heat. The levels hold about as many sure kills each. */
  limits() {
    const values = Float64Array.from(this.matrix.cells.filter((cell) => killRate(cell) === 1), (cell) => this.value(cell)).sort();
    const limits = [...Array(heatLevels).keys()].map((level) => values[Math.ceil((values.length * (level + 1)) / heatLevels) - 1]);
    return values.length > 0 ? limits : [];
  }

  draw() {
    const rows = this.rows.shown((a, b, column) => this.compare(this.cell(a, column), this.cell(b, column)));
    const columns = this.columns.shown((a, b, row) => this.compare(this.cell(row, a), this.cell(row, b)));
    if (this.chosen && !rows.some((row) => columns.some((column) => this.cell(row, column) === this.chosen))) this.dropChoice();
    const limits = this.limits();
    const reset = () => {
      this.rows.sortBy(undefined);
      this.columns.sortBy(undefined);
      this.drawAndFocus("corner");
    };
    const head = html(
      "tr",
      {},
      html("th", {}, button({ id: "corner", class: "quiet", title: "Back to the order of the files" }, reset, "unsort")),
      ...columns.map((column) => this.heading("col", column)),
    );
    const body = rows.map((row) =>
      html("tr", {}, this.heading("row", row), ...columns.map((column) => this.square(row, column, limits))),
    );
    const label = `${this.measure} that each attacker takes to kill each defender`;
    const table = html("table", { class: "heat", "aria-label": label }, html("thead", {}, head), html("tbody", {}, ...body));
    rove(table, columns.length + 1);
    this.frame.replaceChildren(table);
    this.drawKey(limits);
  }

  dropChoice() {
    this.chosen = undefined;
    this.detail.replaceChildren();
    this.detail.className = "";
    this.frame.classList.remove("explained");
  }

  /** @param {number[]} limits */
  drawKey(limits) {
    this.key.replaceChildren(
      ...limits.map((limit, level) =>
        limit === limits[level - 1] ? "" : html("span", { class: `heat${level}` }, `≤ ${limit}`),
      ),
      limits.length > 0 ? ` ${this.measure}.` : "",
      ...markNotes.map(([calls, note]) => (this.matrix.cells.some(calls) ? " " + note : "")),
    );
  }

  /** @param {string} id */
  drawAndFocus(id) {
    this.draw();
    document.getElementById(id)?.focus();
  }

  /**
   * @param {"row" | "col"} scope
   * @param {number} index
   */
  heading(scope, index) {
    const [own, other] = scope === "row" ? [this.rows, this.columns] : [this.columns, this.rows];
    const id = `${scope}-${index}`;
    const sort = () => {
      other.sortBy(index);
      this.drawAndFocus(id);
    };
    const sorted = other.key === index;
    const arrow = sorted ? (other.descending ? " ▼" : " ▲") : "";
    const name = own.names[index];
    return html(
      "th",
      sorted ? { scope, "aria-sort": other.descending ? "descending" : "ascending" } : { scope },
      button({ id, title: `Sort by ${name}` }, sort, html("span", {}, ...wrappable(name)), arrow),
    );
  }

  /**
   * @param {number} row
   * @param {number} column
   * @param {number[]} limits
   */
  square(row, column, limits) {
    const cell = this.cell(row, column);
    const never = cell.attackerDeaths ? "dies" : "never";
    const choose = () => {
      this.chosen = cell;
      press(this.frame, node);
      this.explain(this.matrix.attackers[row], this.matrix.defenders[column], cell);
      this.frame.classList.add("explained");
      node.scrollIntoView({ block: "nearest", inline: "nearest" });
      reveal(this.detail);
    };
    const text = cell.shown ? (cell.dice ? "~" : "") + cell.shown[this.measure] + cellMarks(cell) : never;
    const node = button({ "aria-pressed": cell === this.chosen }, choose, text);
    const heat = killRate(cell) < 1 ? "unsure" : `heat${limits.findIndex((limit) => this.value(cell) <= limit)}`;
    return html("td", { class: cell.shown ? heat : "never" }, node);
  }

  /**
   * @param {string} attacker
   * @param {string} defender
   * @param {Cell} cell
   */
  explain(attacker, defender, cell) {
    let title = cell.attackerDeaths ? `${attacker} dies before it kills ${defender}` : `${attacker} never kills ${defender}`;
    if (cell.shown) {
      const rate = killRate(cell) < 1 ? ` in ${cell.kills} of ${cell.runs} runs` : "";
      title = `${attacker} kills ${defender}${rate}: ${counted(cell.shown.attacks, "attack")}, ${cell.shown.seconds} s`;
    }
    const dice = cell.dice ? `The rules roll dice, and ${cell.kills} of ${cell.runs} seeded runs ended in a kill. ` : "";
    const dies = cell.shown && cell.attackerDeaths ? "The attacker dies too, at least in some runs. " : "";
    const first = cell.dice ? "The first attack of the first run:" : "The first attack:";
    const note = cell.rows !== undefined ? first : "To trace attacks, narrow the report with --attackers or --defenders.";
    this.detail.className = "card";
    this.detail.replaceChildren(
      html("h3", {}, title),
      html("p", { class: "quiet" }, dice + dies + note),
      cell.rows ? this.attack(...cell.rows) : "",
    );
  }

  /**
   * The attack, and the events that it has queued.
   * @param {number} first
   * @param {number} end
   */
  attack(first, end) {
    const node = html("div");
    /** @param {number} chosen */
    const show = (chosen) => {
      const rows = [];
      for (let row = first; row < end; row = this.fight.ends[row]) {
        if (this.fight.kind(row) === "dispatch") rows.push(chosen >= row && chosen < this.fight.ends[row] ? chosen : row);
      }
      node.replaceChildren(...rows.slice(0, 5).map((row) => eventDetail(this.fight, row, show)));
    };
    show(first);
    return node;
  }
}

/**
 * One heat map at a time. There are several if the files cannot be loaded together.
 * @param {Matrix[]} matrices
 */
function heatMaps(matrices) {
  const place = html("div");
  /** @param {number} index */
  const show = (index) => {
    const matrix = matrices[index];
    place.replaceChildren(matrix.error ? html("p", { class: "bad" }, matrix.error) : new HeatMap(matrix).node);
  };
  show(0);
  if (matrices.length === 1) return place;
  const sources = chooser("Prefabs of", matrices.map((matrix) => matrix.files.join(", ")), show);
  const why = html("span", { class: "quiet" }, "These files cannot be loaded together, so each has its own matrix.");
  return html("div", {}, html("div", { class: "controls" }, sources, why), place);
}
