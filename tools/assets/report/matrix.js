// The heat map. It shows a page at a time, so that a large one stays quick.

const heatLevels = 5;

/** The attackers or the defenders: which are shown, and in what order. */
class Axis {
  /**
   * @param {string} noun
   * @param {string[]} names
   * @param {() => void} redraw
   */
  constructor(noun, names, redraw) {
    this.names = names;
    /** @type {number | undefined} The unit of the other axis that this one is sorted by. */
    this.key = undefined;
    this.descending = false;
    this.pager = new Pager(noun, 40, redraw);
    this.filter = html("input", { type: "search" });
    this.filter.addEventListener("input", redraw);
    this.control = html("label", {}, `Find ${noun} `, this.filter);
  }

  /** @param {number | undefined} key */
  sortBy(key) {
    this.descending = key !== undefined && key === this.key && !this.descending;
    this.key = key;
    this.pager.first = 0;
  }

  /** @param {(own: number, other: number) => number} valueOf */
  shown(valueOf) {
    const words = this.filter.value.toLowerCase();
    const all = [...this.names.keys()].filter((index) => this.names[index].toLowerCase().includes(words));
    const key = this.key;
    if (key !== undefined) all.sort((a, b) => (valueOf(a, key) - valueOf(b, key) || 0) * (this.descending ? -1 : 1));
    return this.pager.page(all);
  }
}

class HeatMap {
  /** @param {Matrix} matrix */
  constructor(matrix) {
    this.matrix = matrix;
    /** @type {"attacks" | "seconds"} */
    this.measure = "attacks";
    /** @type {Cell | undefined} */
    this.chosen = undefined;
    this.rows = new Axis("attackers", matrix.attackers, () => this.draw());
    this.columns = new Axis("defenders", matrix.defenders, () => this.draw());
    this.key = html("p", { class: "key quiet" });
    this.frame = html("div", { class: "scroll" });
    this.detail = html("div", { id: "fight", "aria-live": "polite" });
    const measures = chooser("To kill, in", ["attacks", "seconds"], (choice) => {
      this.measure = choice === "seconds" ? "seconds" : "attacks";
      this.draw();
    });
    const { rows, columns } = this;
    this.node = html(
      "div",
      {},
      html("p", { class: "quiet" }, "Each row attacks each column. Choose a name to sort by it, or a cell to see why."),
      html("div", { class: "controls" }, measures, rows.control, columns.control, rows.pager.node, columns.pager.node),
      this.frame,
      this.key,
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

  /** The highest value of each level of heat. The levels hold about as many cells each. */
  limits() {
    const values = Float64Array.from(this.matrix.cells.flatMap((cell) => cell[this.measure] ?? [])).sort();
    const limits = [...Array(heatLevels).keys()].map((level) => values[Math.ceil((values.length * (level + 1)) / heatLevels) - 1]);
    return values.length > 0 ? limits : [];
  }

  draw() {
    /** @type {(row: number, column: number) => number} */
    const valueAt = (row, column) => this.cell(row, column)[this.measure] ?? Infinity;
    const rows = this.rows.shown(valueAt);
    const columns = this.columns.shown((column, row) => valueAt(row, column));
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

  /** @param {number[]} limits */
  drawKey(limits) {
    this.key.replaceChildren(
      ...limits.map((limit, level) =>
        limit === limits[level - 1] ? "" : html("span", { class: `heat${level}` }, `≤ ${brief(limit, 3)}`),
      ),
      ` ${this.measure}.`,
      this.matrix.cells.some((cell) => cell.dice) ? " ~ marks a mean over seeded runs, where the rules roll dice." : "",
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
      button({ id, title: `Sort by ${name}` }, sort, html("span", {}, name), arrow),
    );
  }

  /**
   * @param {number} row
   * @param {number} column
   * @param {number[]} limits
   */
  square(row, column, limits) {
    const cell = this.cell(row, column);
    const value = cell[this.measure];
    const never = cell.attackerDeaths ? "dies" : "never";
    const choose = () => {
      this.chosen = cell;
      press(this.frame, node);
      this.explain(this.matrix.attackers[row], this.matrix.defenders[column], cell);
    };
    const text = value === null ? never : (cell.dice ? "~" : "") + brief(value, 3);
    const node = button({ "aria-pressed": cell === this.chosen }, choose, text);
    return html("td", { class: value === null ? "never" : `heat${limits.findIndex((limit) => value <= limit)}` }, node);
  }

  /**
   * @param {string} attacker
   * @param {string} defender
   * @param {Cell} cell
   */
  explain(attacker, defender, cell) {
    let title = cell.attackerDeaths ? `${attacker} dies before it kills ${defender}` : `${attacker} never kills ${defender}`;
    if (cell.attacks !== null)
      title = `${attacker} kills ${defender}: ${counted(cell.attacks, "attack")}, ${brief(cell.seconds ?? 0, 4)} s`;
    const dice = cell.dice ? `The rules roll dice, and ${cell.kills} of ${cell.runs} seeded runs ended in a kill. ` : "";
    const dies = cell.attacks !== null && cell.attackerDeaths ? "The attacker dies too, at least in some runs. " : "";
    const note = cell.trace ? "The first attack:" : "To trace attacks, narrow the report with --attackers or --defenders.";
    this.detail.className = "card";
    this.detail.replaceChildren(
      html("h3", {}, title),
      html("p", { class: "quiet" }, dice + dies + note),
      cell.trace ? waterfall(cell.trace) : "",
    );
  }
}
