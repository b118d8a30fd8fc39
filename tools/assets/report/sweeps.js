// A study's rows, in the order of their swept values, and the one that the reader has chosen.

/** @typedef {number[]} Place For each sweep, where a row's value comes among its sorted values. */

/**
 * @param {unknown} value
 * @returns {string}
 */
function sweptText(value) {
  if (Array.isArray(value) && value.length > 0 && !value.some(Array.isArray)) return value.map(sweptText).join("|");
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** @param {string} text */
function shortened(text) {
  const letters = [...text];
  return letters.length > 16 ? `${letters.slice(0, 15).join("")}…` : text;
}

class Sweeps {
  /** @param {StudyData} data */
  constructor({ study, rows = [] }) {
    this.rows = rows;
    /**
     * Numbers are sorted, and `given` says where each was in the list. Any other values keep their order, and have
     * their indexes in `values`. `names` spells each out, and `ticks` does so briefly.
     */
    this.axes = study.sweeps.map(({ path, values }) => {
      const areNumbers = values.every((value) => typeof value === "number");
      const numbers = values.map((value, index) => (areNumbers ? Number(value) : index));
      const given = [...values.keys()].sort((a, b) => numbers[a] - numbers[b]);
      const names = given.map((index) => sweptText(values[index]));
      const ticks = given.map((index, place) => (areNumbers ? tickText(numbers[index]) : shortened(names[place])));
      return { path, given, areNumbers, names, ticks, values: given.map((index) => numbers[index]) };
    });
    /** @type {Place[]} */
    this.places = [[]];
    for (const { values } of this.axes) this.places = this.places.flatMap((place) => values.map((_, index) => [...place, index]));
    /** @type {Place} */
    this.chosen = this.axes.map(({ values }) => Math.floor((values.length - 1) / 2));
    /** @type {(() => void)[]} */
    this.watchers = [];
  }

  /** @param {Place} place */
  row(place) {
    return this.rows[this.axes.reduce((index, { given }, axis) => index * given.length + given[place[axis]], 0)];
  }

  /**
   * Where a place comes in `places`.
   * @param {Place} place
   */
  indexOf(place) {
    return this.axes.reduce((index, { values }, axis) => index * values.length + place[axis], 0);
  }

  /** @param {Place} place */
  describe(place) {
    return this.axes.map(({ path, names }, axis) => `${path}\u00a0=\u00a0${names[place[axis]]}`).join(", ");
  }

  /** @param {Place} place One that lies outside the sweeps stands for the nearest within them. */
  choose(place) {
    this.chosen = this.axes.map(({ values }, axis) => Math.max(0, Math.min(place[axis], values.length - 1)));
    for (const watcher of this.watchers) watcher();
  }

  /**
   * Calls a function now, and after each choice.
   * @param {() => void} watcher
   */
  watch(watcher) {
    this.watchers.push(watcher);
    watcher();
  }

  /** A list of values to choose from, for each sweep. */
  choosers() {
    return this.axes.map(({ path, names }, axis) => {
      const node = chooser(path, names, (index) => this.choose(this.chosen.map((old, other) => (other === axis ? index : old))));
      this.watch(() => (node.getElementsByTagName("select")[0].selectedIndex = this.chosen[axis]));
      return node;
    });
  }

  /**
   * Lets the keyboard move the choice within a chart. The last sweep runs across it, and any other runs down.
   * @param {HTMLElement} node
   * @param {string} name
   */
  steerFrom(node, name) {
    filled(node, { tabindex: 0, role: "application", "aria-label": `${name}. The arrow keys choose a row of the study.` }, []);
    const across = this.axes.length - 1;
    const leap = Math.ceil(this.axes[0].values.length / 10);
    node.addEventListener("keydown", (event) => {
      const move = {
        ArrowLeft: [across, -1],
        ArrowRight: [across, 1],
        ArrowUp: [0, -1],
        ArrowDown: [0, 1],
        PageUp: [0, -leap],
        PageDown: [0, leap],
        Home: [across, -Infinity],
        End: [across, Infinity],
      }[event.key];
      if (move === undefined || event.altKey) return;
      event.preventDefault();
      this.choose(this.chosen.map((index, axis) => (axis === move[0] ? index + move[1] : index)));
    });
  }
}
