// The events of a record, as a tree that folds. It shows a page at a time, so that a large one stays quick.

class EventTree {
  /**
   * @param {(row: number) => void} choose
   * @param {(row: number) => string} when
   */
  constructor(choose, when) {
    this.choose = choose;
    this.when = when;
    this.fight = new Fight({ words: [], units: [], rows: "", notes: "", writes: "" });
    this.chosen = -1;
    /** @type {number[]} The events that are behind a failure. */
    this.blamed = [];
    /** @type {Uint8Array | undefined} With a search: 2 for each event that it has found, and 1 for those around them. */
    this.found = undefined;
    /** @type {Set<number>} The events that the reader has folded or unfolded. */
    this.toggled = new Set();
    /** A record of up to so many rows starts unfolded. */
    this.fewRows = 150;
    this.startsUnfolded = false;
    this.pager = new Pager("events", 200, () => this.draw());
    this.list = html("div");
    this.node = html("div", {}, this.list, this.pager.node);
  }

  /**
   * @param {Fight} fight
   * @param {Uint8Array} [matches] As `Fight.search` gives them.
   */
  show(fight, matches) {
    this.fight = fight;
    this.found = matches?.map((match) => 2 * match);
    for (let row = fight.count - 1; this.found && row >= 0; --row) {
      const outer = this.found[row] ? fight.outerEvent(row) : -1;
      if (outer >= 0) this.found[outer] ||= 1;
    }
    this.startsUnfolded = this.found !== undefined || fight.count <= this.fewRows;
    this.toggled.clear();
    this.pager.first = 0;
  }

  /** @param {number} event */
  isUnfolded(event) {
    return this.startsUnfolded !== this.toggled.has(event);
  }

  /** @param {number} row */
  isListed(row) {
    const { fight, found } = this;
    const kind = fight.kind(row);
    if (kind !== "dispatch" && (fight.parents[row] >= 0 || kind === "working")) return false;
    if (found) return found[row] !== 0;
    return kind !== "note" || row === this.chosen;
  }

  /** @param {number} event */
  hasListedInside(event) {
    for (let row = event + 1; row < this.fight.ends[event]; ++row) {
      if (this.isListed(row)) return true;
    }
    return false;
  }

  listed() {
    const rows = [];
    for (let row = 0; row < this.fight.count; ) {
      const isListed = this.isListed(row);
      if (isListed) rows.push(row);
      row = this.fight.kind(row) !== "dispatch" || (isListed && this.isUnfolded(row)) ? row + 1 : this.fight.ends[row];
    }
    return rows;
  }

  /**
   * Unfolds the way to an event, and turns to its page.
   * @param {number} event
   */
  turnTo(event) {
    this.chosen = event;
    for (let outer = this.fight.outerEvent(event); outer >= 0; outer = this.fight.outerEvent(outer)) {
      if (!this.isUnfolded(outer)) this.toggle(outer);
    }
    this.pager.turnTo(Math.max(0, this.listed().indexOf(event)));
  }

  /** @param {number} event */
  toggle(event) {
    if (!this.toggled.delete(event)) this.toggled.add(event);
  }

  /** @param {number} [focused] The event that gets the keyboard's focus. */
  draw(focused) {
    const scrolled = this.list.firstElementChild?.scrollTop ?? 0;
    const rows = this.pager.page(this.listed());
    const list = html("ol", { "aria-label": "Events. The left and right keys fold and unfold one." }, ...rows.map((row) => this.item(row)));
    rove(list, 1);
    this.list.replaceChildren(rows.length > 0 ? list : html("p", { class: "quiet", role: "status" }, this.found ? "No event fits." : "No events."));
    list.scrollTop = scrolled;
    const own = list.querySelectorAll("button")[rows.indexOf(focused ?? this.chosen)];
    if (focused !== undefined) own?.focus();
    else if (own) requestAnimationFrame(() => (list.scrollTop = own.offsetTop - list.clientHeight / 3));
  }

  /**
   * The first notes of an event's own rules. If it is folded, those inside it count too, and name their unit.
   * @param {number} event
   */
  remarksOf(event) {
    const { fight } = this;
    const [most, farthest] = [3, 5000];
    const texts = [];
    for (let row = event + 1; row < Math.min(fight.ends[event], event + farthest) && texts.length < most; ++row) {
      if (fight.kind(row) !== "remark") continue;
      const own = fight.eventOf(row);
      if (own === event) texts.push(fight.row(row).text);
      else if (!this.isUnfolded(event)) texts.push(`${fight.unitText(fight.row(own).unit)} ${fight.row(row).text}`);
    }
    return texts;
  }

  /** @param {number} index */
  item(index) {
    const { fight } = this;
    const { kind, depth, unit, notes, origin, text, rolledBack } = fight.row(index);
    const isEvent = kind === "dispatch";
    const prefab = isEvent && fight.unitText(unit) !== fight.units[unit][0] ? fight.units[unit][1] : "";
    const facts = [this.when(index), isEvent ? notes.join(", ") : "", origin, isEvent ? text : ""].filter(Boolean);
    const folds = isEvent && this.hasListedInside(index);
    const fold = () => {
      this.toggle(index);
      this.draw(index);
    };
    const choose = () => {
      if (folds && (index === this.chosen || !this.isUnfolded(index))) this.toggle(index);
      this.chosen = index;
      this.draw(index);
      this.choose(index);
    };
    const node = button(
      { "aria-pressed": index === this.chosen, ...(folds ? { "aria-expanded": this.isUnfolded(index) } : {}), style: `--indent: ${depth}` },
      choose,
      html("span", { class: isEvent ? "title" : "title long" }, isEvent ? titleOf(fight, index) : text || notes.join(", ")),
      prefab ? html("span", { class: "quiet" }, ` (${prefab})`) : "",
      ...this.remarksOf(index).map((remark) => html("em", {}, ` ${remark}`)),
      this.blamed.includes(index) ? html("span", { class: "bad" }, " ✗ behind a failure") : "",
      rolledBack ? html("span", { class: "bad" }, " ↺ rolled back") : "",
      html("small", {}, facts.join(" · ")),
    );
    node.addEventListener("keydown", (event) => {
      if (folds && event.key === (this.isUnfolded(index) ? "ArrowLeft" : "ArrowRight")) fold();
    });
    return html("li", { class: [rolledBack ? "undone" : "", this.found?.[index] === 1 ? "quiet" : ""].join(" ") }, node);
  }
}
