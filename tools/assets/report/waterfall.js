// What each handler did to an event, with a bar for its amount.

/** @typedef {{before: number, after: number}} Span */

/**
 * @param {Span} span
 * @param {number} most
 */
function amountBar({ before, after }, most) {
  const track = html("div", { class: "track", "aria-hidden": true });
  const [from, to] = [Math.max(before, 0), Math.max(after, 0)];
  /** @type {[string, number][]} */
  const parts = [["kept", Math.min(from, to)], ["lost", from - to], ["gained", to - from]];
  for (const [kind, amount] of parts) {
    if (amount > 0 && amount < Infinity) track.append(html("div", { class: kind, style: `width: ${(100 * amount) / most}%` }));
  }
  return track;
}

/** @param {Span} span */
function changeText({ before, after }) {
  return Number.isNaN(after - before) || before === after ? "" : `${after > before ? "+" : "−"}${figure(Math.abs(after - before))}`;
}

/**
 * @param {Fight} fight
 * @param {number} index
 */
function titleOf(fight, index) {
  const { kind, name, unit } = fight.row(index);
  const [target] = fight.units[unit];
  if (kind === "dispatch") return name === "attack" ? `attack by ${target}` : `${name} → ${target}`;
  return kind === "resumed" ? `${name}, continued` : name;
}

/**
 * @param {Fight} fight
 * @param {number[]} rows
 * @param {boolean} open Whether to show even a long one unfolded.
 */
function workingList(fight, rows, open) {
  const [short, most] = [6, 500];
  if (rows.length === 0) return "";
  const texts = rows.slice(0, most).map((row) => fight.row(row).text);
  if (rows.length > most) texts.push(`and ${rows.length - most} more`);
  const list = html("ul", { class: "why" }, ...texts.map((text) => html("li", {}, text)));
  return rows.length <= short ? list : html("details", open ? { open: "" } : {}, html("summary", {}, `${rows.length} lines of working`), list);
}

/** What each handler did to one event, and to those inside it if they are few. */
class Waterfall {
  /**
   * @param {Fight} fight
   * @param {number} chosen The event, or the row in it that gets a mark.
   * @param {(row: number) => void} go Shows another row.
   */
  constructor(fight, chosen, go) {
    this.fight = fight;
    this.chosen = chosen;
    this.go = go;
    this.event = fight.eventOf(chosen);
    const [mostUnfolded, mostShown] = [30, 120];
    const whole = this.rowsOf(true, mostUnfolded + 1);
    this.unfolds = whole.length <= mostUnfolded;
    const all = this.unfolds ? whole : this.rowsOf(false, Infinity);
    const first = Math.max(0, all.indexOf(chosen) - mostShown / 2);
    const shown = all.slice(first, first + mostShown);
    const amounts = shown.flatMap((row) => Object.values(fight.row(row).amount ?? {}));
    this.most = Math.max(0, ...amounts.filter(Number.isFinite));
    const titles = ["Event or handler", "Priority", "Change", "Amount", "", "What happened"].map((title, column) =>
      html("th", { scope: "col", class: column >= 1 && column <= 3 ? "number" : "" }, title),
    );
    const table = html("table", { class: "waterfall" }, html("thead", {}, html("tr", {}, ...titles)), html("tbody", {}, ...shown.map((row) => this.line(row))));
    const rest = shown.length < all.length ? html("p", { class: "quiet" }, `These are ${shown.length} of its ${all.length} rows.`) : "";
    this.node = html("div", { class: "fall" }, table, rest);
  }

  /**
   * @param {boolean} nested Whether to take in the handlers of nested events.
   * @param {number} most
   */
  rowsOf(nested, most) {
    const { fight, event } = this;
    const rows = [event];
    for (let row = event + 1; row < fight.ends[event] && rows.length < most; ) {
      const kind = fight.kind(row);
      if (kind !== "working") rows.push(row);
      row = kind === "dispatch" && !nested ? fight.ends[row] : row + 1;
    }
    return rows;
  }

  /** @param {number} index */
  line(index) {
    const { fight } = this;
    const { kind, depth, priority, amount } = fight.row(index);
    const indent = 2 * (depth - fight.row(this.event).depth) - (kind === "dispatch" || depth === 0 ? 0 : 1);
    const isFolded = kind === "dispatch" && index !== this.event && !this.unfolds && fight.ends[index] > index + 1;
    const title = isFolded ? button({ class: "link" }, () => this.go(index), `▸ ${titleOf(fight, index)}`) : html("span", {}, ...wrappable(titleOf(fight, index)));
    return html(
      "tr",
      { class: kind, ...(index === this.chosen && index !== this.event ? { "aria-current": true } : {}) },
      html("th", { scope: "row", style: `--indent: ${indent}` }, title),
      html("td", { class: "number quiet" }, kind === "handler" || kind === "skipped" ? String(priority) : ""),
      html("td", { class: "number change" }, amount ? changeText(amount) : ""),
      html("td", { class: "number amount" }, amount ? figure(amount.after) : ""),
      html("td", {}, amount ? amountBar(amount, this.most) : ""),
      this.effects(index),
    );
  }

  /** @param {number} index */
  effects(index) {
    const { fight } = this;
    const { kind, text, notes, stops, origin } = fight.row(index);
    const parts = [...notes, ...(text ? [kind === "skipped" ? `skipped: ${text}` : text] : [])];
    const cell = html("td");
    parts.forEach((part, place) => {
      const source = kind === "dispatch" ? undefined : fight.sourceOf(index, place);
      const shown = source === undefined ? part : button({ class: "link", title: "Show what set the value before" }, () => this.go(source), part);
      cell.append(place > 0 ? " " : "", html("span", {}, shown, place + 1 < parts.length ? "," : ""));
    });
    if (stops) cell.append(" ", html("strong", { class: "stop" }, "■ stops it"));
    if (kind !== "handler") return cell;
    const working = fight.children(index).filter((row) => fight.kind(row) === "working");
    cell.append(workingList(fight, working, index === this.chosen || index === fight.parents[this.chosen]), origin ? html("small", {}, ...wrappable(origin)) : "");
    return cell;
  }
}

/**
 * The event that a row belongs to: the way down to it, what its sender worked out, and its waterfall.
 * @param {Fight} fight
 * @param {number} row
 * @param {(row: number) => void} go
 */
function eventDetail(fight, row, go) {
  const event = fight.eventOf(row);
  const way = [];
  for (let outer = fight.outerEvent(event); outer >= 0; outer = fight.outerEvent(outer)) {
    const own = outer;
    way.unshift(button({ class: "link" }, () => go(own), titleOf(fight, own)), " › ");
  }
  const sender = fight.parents[event];
  if (sender >= 0 && fight.kind(sender) === "handler")
    way.push("sent by ", button({ class: "link" }, () => go(sender), titleOf(fight, sender)), " ", ...wrappable(fight.row(sender).origin));
  const before = html("div", { class: "sender quiet" }, html("div", {}, ...way), workingList(fight, fight.workingBefore(event, 6), true));
  return html("div", {}, before, new Waterfall(fight, row, go).node);
}
