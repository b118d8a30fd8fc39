// A study's rows, in the order of their swept values, and the one that the reader has chosen.

/** @typedef {number[]} Place For each sweep, where a row's value comes among its sorted values. */

class Sweeps {
  /** @param {StudyData} data */
  constructor({ study, rows = [] }) {
    this.rows = rows;
    /** Each with its values sorted, and where each of those was in the list that was given. */
    this.axes = study.sweeps.map(({ path, values }) => {
      const given = [...values.keys()].sort((a, b) => values[a] - values[b]);
      return { path, given, values: given.map((index) => values[index]) };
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
    return this.axes.map(({ path, values }, axis) => `${path}\u00a0=\u00a0${values[place[axis]]}`).join(", ");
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
    return this.axes.map(({ path, values }, axis) => {
      const node = chooser(path, values.map(String), (index) => this.choose(this.chosen.map((old, other) => (other === axis ? index : old))));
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
