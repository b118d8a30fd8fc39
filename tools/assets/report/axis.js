// The attackers or the defenders of the heat map: which are shown, and in what order.

/**
 * The places of the names that a pattern picks. As on the command line, it is a name, or the start of some names and
 * then `*`. One that picks nothing that way is looked for in either case, to help with typing: anywhere in a
 * name, or with `*`, after a prefix such as "sc2:" too.
 * @param {string} pattern
 * @param {string[]} names
 */
function picked(pattern, names) {
  const start = pattern.endsWith("*") ? pattern.slice(0, -1) : undefined;
  /** @param {(name: string) => boolean} test */
  const those = (test) => [...names.keys()].filter((index) => test(names[index]));
  const exact = those((name) => name === pattern || (start !== undefined && name.startsWith(start)));
  if (exact.length > 0) return exact;
  if (start !== undefined) return those((name) => `:${name.toLowerCase()}`.includes(`:${start.toLowerCase()}`));
  return those((name) => name.toLowerCase().includes(pattern.toLowerCase()));
}

/**
 * Splits a filter at its commas, but for those within a name.
 * @param {string} text
 * @param {string[]} names
 */
function patternsIn(text, names) {
  const patterns = [];
  for (const parts = text.split(","); parts.length > 0; ) {
    let count = parts.length;
    while (count > 1 && !names.includes(parts.slice(0, count).join(",").trim())) --count;
    const pattern = parts.splice(0, count).join(",");
    patterns.push(names.includes(pattern) ? pattern : pattern.trim());
  }
  const given = patterns.filter((pattern) => pattern !== "");
  return given.length > 0 ? given : ["*"];
}

class Axis {
  /**
   * @param {string} noun
   * @param {string[]} names
   * @param {() => void} redraw
   */
  constructor(noun, names, redraw) {
    this.noun = noun;
    this.names = names;
    /** @type {number | undefined} The unit of the other axis that this one is sorted by. */
    this.key = undefined;
    this.descending = false;
    this.pager = new Pager(noun, 40, redraw);
    this.filter = remembered(noun, html("input", { type: "search", placeholder: "name, start*" }));
    this.filter.addEventListener("input", () => {
      this.pager.first = 0;
      redraw();
    });
    this.control = html("label", {}, `Find ${noun} `, this.filter);
    this.misses = html("div", { class: "quiet", role: "status" });
  }

  /** @param {number | undefined} key */
  sortBy(key) {
    this.descending = key !== undefined && key === this.key && !this.descending;
    this.key = key;
    this.pager.first = 0;
  }

  /** @param {(a: number, b: number, key: number) => number} compare Two units of this axis, by one of the other. */
  shown(compare) {
    const patterns = patternsIn(this.filter.value, this.names);
    const picks = patterns.map((pattern) => picked(pattern, this.names));
    const missed = patterns.filter((_, index) => picks[index].length === 0);
    this.misses.textContent = missed.length > 0 ? `No ${this.noun} match “${missed.join("” or “")}”.` : "";
    const all = [...new Set(picks.flat())];
    const key = this.key;
    if (key !== undefined) all.sort((a, b) => compare(a, b, key) * (this.descending ? -1 : 1));
    return this.pager.page(all);
  }
}
