// A record of events and handlers. Its rows stay whole numbers until one is shown.

/**
 * @typedef {object} FightRow
 * @property {typeof rowKinds[number]} kind "resumed" is a handler that changes the amount after a nested dispatch has
 *   returned to it. "working" is how a rule came to a value, a "remark" is from `note`, and "writes" were made outside
 *   any handler.
 * @property {number} depth
 * @property {string} name A keyword or a handler.
 * @property {number} unit
 * @property {number} time
 * @property {number} priority
 * @property {string} text
 * @property {string} origin A rule's place, or how a dispatch ended.
 * @property {{before: number, after: number} | undefined} amount A handler's own change, up to its first nested dispatch.
 * @property {string[]} notes A dispatch's values, or what a handler wrote.
 * @property {boolean} stops
 * @property {boolean} rolledBack
 */

const rowKinds = /** @type {const} */ (["dispatch", "handler", "skipped", "resumed", "note", "working", "remark", "writes"]);
const rowColumns = { kind: 0, depth: 1, name: 2, unit: 3, time: 4, priority: 5, text: 6, origin: 7, before: 8, after: 9, firstNote: 10, count: 11 };
const writeColumns = { row: 0, note: 1, unit: 2, field: 3, after: 4, count: 5 };

class Fight {
  /** @param {FightData} data */
  constructor(data) {
    this.words = data.words;
    this.units = data.units;
    /** @param {string} text */
    const numbers = (text) => new Int32Array(JSON.parse(`[${text}]`));
    this.cells = numbers(data.rows);
    this.notes = numbers(data.notes);
    this.writes = numbers(data.writes);
    this.count = this.cells.length / rowColumns.count;
    /** For a handler its dispatch, and for any other row the handler that it comes from; or -1. */
    this.parents = new Int32Array(this.count);
    /** Where all that is inside a row ends. */
    this.ends = new Int32Array(this.count);
    /** @type {number[]} Dispatches and their running handlers, in turn. */
    const open = [];
    for (let row = 0; row < this.count; ++row) {
      const kind = this.kind(row);
      const isStep = kind === "handler" || kind === "skipped";
      const depth = this.cell(row, rowColumns.depth);
      while (open.length > 2 * depth - (isStep ? 1 : 0)) this.ends[open.pop() ?? 0] = row;
      if (!isStep && open.length < 2 * depth) open.push(open[open.length - 1]); // No handler has begun.
      this.parents[row] = open.at(-1) ?? -1;
      this.ends[row] = row + 1;
      if (isStep || kind === "dispatch") open.push(row);
    }
    for (const row of open) this.ends[row] = this.count;
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  cell(row, column) {
    return this.cells[row * rowColumns.count + column];
  }

  /** @param {number} row */
  kind(row) {
    return rowKinds[this.cell(row, rowColumns.kind) & 7];
  }

  /** @param {number} row */
  notesOf(row) {
    return this.notes.subarray(this.cell(row, rowColumns.firstNote), row + 1 < this.count ? this.cell(row + 1, rowColumns.firstNote) : undefined);
  }

  /**
   * @param {number} row
   * @returns {FightRow}
   */
  row(row) {
    /** @param {number} column */
    const word = (column) => this.words[this.cell(row, column)];
    return {
      kind: this.kind(row),
      depth: this.cell(row, rowColumns.depth),
      name: word(rowColumns.name),
      unit: this.cell(row, rowColumns.unit),
      time: Number(word(rowColumns.time)),
      priority: this.cell(row, rowColumns.priority),
      text: word(rowColumns.text),
      origin: word(rowColumns.origin),
      amount: word(rowColumns.after) ? { before: Number(word(rowColumns.before)), after: Number(word(rowColumns.after)) } : undefined,
      notes: [...this.notesOf(row)].map((note) => this.words[note]),
      stops: (this.cell(row, rowColumns.kind) & 8) !== 0,
      rolledBack: (this.cell(row, rowColumns.kind) & 16) !== 0,
    };
  }

  /**
   * The dispatch that a row is or stands in. An outermost row is its own.
   * @param {number} row
   */
  eventOf(row) {
    while (this.kind(row) !== "dispatch" && this.parents[row] >= 0) row = this.parents[row];
    return row;
  }

  /**
   * The dispatch around an event, or -1.
   * @param {number} event
   */
  outerEvent(event) {
    return this.parents[event] < 0 ? -1 : this.eventOf(this.parents[event]);
  }

  /**
   * The rows right inside one, and not those inside them.
   * @param {number} row
   */
  children(row) {
    const all = [];
    for (let child = row + 1; child < this.ends[row]; child = this.ends[child]) all.push(child);
    return all;
  }

  /**
   * What its rule, or a scenario's step, worked out just before a row.
   * @param {number} row
   * @param {number} most
   */
  workingBefore(row, most) {
    const rows = [];
    const parent = this.parents[row];
    for (let other = row - 1; other > parent && rows.length < most; --other) {
      if (this.parents[other] === parent && this.kind(other) === "working") rows.unshift(other);
      else if (parent < 0) break;
    }
    return rows;
  }

  /**
   * Its name, with its prefab's unless that says the same.
   * @param {number} unit
   */
  unitText(unit) {
    const [name, prefab] = this.units[unit];
    return prefab === "" || name === prefab || name.startsWith(`${prefab}#`) ? name : `${name} (${prefab})`;
  }

  /**
   * @param {number} write
   * @param {number} column
   */
  ofWrite(write, column) {
    return this.writes[write * writeColumns.count + column];
  }

  /**
   * The writes to one field, in their order.
   * @param {number} unit
   * @param {string} field Such as "Life.health".
   */
  writesTo(unit, field) {
    const word = this.words.indexOf(field);
    const all = [];
    for (let write = 0; write < this.writes.length / writeColumns.count; ++write) {
      if (this.ofWrite(write, writeColumns.unit) === unit && this.ofWrite(write, writeColumns.field) === word) all.push(write);
    }
    return all;
  }

  /**
   * The row that set the value which one of a row's notes starts from, if the record has that.
   * @param {number} row
   * @param {number} note
   */
  sourceOf(row, note) {
    if (!this.sources) {
      /** @type {Map<number, number>} By a row and one of its notes. */
      this.sources = new Map();
      const latest = new Map();
      for (let write = 0; write < this.writes.length / writeColumns.count; ++write) {
        const [own, place, unit, field] = this.writes.subarray(write * writeColumns.count, (write + 1) * writeColumns.count);
        const key = unit * this.words.length + field;
        if (latest.has(key)) this.sources.set(own + this.count * place, latest.get(key));
        latest.set(key, own);
      }
    }
    return this.sources.get(row + this.count * note);
  }

  /**
   * For each row, whether it is an event in which some text stands, and which concerns a unit.
   * @param {string} text In any case. Empty fits all.
   * @param {number} unit 0 fits all.
   */
  search(text, unit) {
    const sought = text.trim().toLowerCase();
    const words = this.words.map((word) => word.toLowerCase().includes(sought));
    const units = this.units.map((_, index) => this.unitText(index).toLowerCase().includes(sought));
    const found = new Uint8Array(this.count);
    const [hasText, hasUnit] = [1, 2];
    for (let row = 0; row < this.count; ++row) {
      const own = this.cell(row, rowColumns.unit);
      const fits =
        units[own] ||
        words[this.cell(row, rowColumns.name)] ||
        words[this.cell(row, rowColumns.text)] ||
        words[this.cell(row, rowColumns.origin)] ||
        this.notesOf(row).some((note) => words[note]);
      found[this.eventOf(row)] |= (fits ? hasText : 0) | (unit === 0 || own === unit ? hasUnit : 0);
    }
    for (let write = 0; write < this.writes.length / writeColumns.count; ++write) {
      if (this.ofWrite(write, writeColumns.unit) === unit) found[this.eventOf(this.ofWrite(write, writeColumns.row))] |= hasUnit;
    }
    return found.map((marks) => Number(marks === (hasText | hasUnit)));
  }
}
