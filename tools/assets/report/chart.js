// One unit's health and shield through a scenario.

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const plot = { left: 46, right: 350, top: 14, bottom: 110 };
/** An update that is narrower than this on a chart is drawn as an instant. */
const narrowestUpdate = 3;

/** What a scenario's charts run along: its steps, or its seconds as they were played, which a restore does not take back. */
class Scale {
  /**
   * @param {Scenario} scenario
   * @param {boolean} byTime
   */
  constructor(scenario, byTime) {
    this.scenario = scenario;
    this.byTime = byTime;
  }

  /**
   * @param {number} step
   * @param {number} played
   */
  x(step, played) {
    const { last } = this.scenario;
    return plot.left + (plot.right - plot.left) * (this.byTime ? played / last.played : step / last.number);
  }

  /**
   * Where a round begins and ends.
   * @param {Round} round
   */
  span({ number, played, dt }) {
    return [this.x(number - 1, played - dt), this.x(number, played)];
  }

  /** The labels of the two ends. Along time, they are the world's time as the first update begins and the last one ends. */
  ends() {
    const { jumps, last, time } = this.scenario;
    if (!this.byTime) return ["0", `step ${last.number}`];
    const start = jumps.filter((jump) => jump.round.played === 0).at(-1)?.to ?? 0;
    const end = jumps.find((jump) => jump.round.played === last.played)?.from ?? time;
    return [start === 0 ? "0" : `${figure(start)} s`, `${figure(end)} s`];
  }
}

/**
 * A value holds until it changes, so its line is level or upright, and never a slope. Along time, a change within an
 * update has no place of its own: a box then spans that update and the values that it went through.
 * @param {string} kind
 * @param {Point[]} points
 * @param {Scale} scale
 * @param {(value: Figure) => number} yOf
 */
function curve(kind, points, scale, yOf) {
  let line = "";
  /** @type {Map<number, {left: number, right: number, top: number, bottom: number}>} By the end of the update. */
  const boxes = new Map();
  /** @type {number | undefined} */
  let held;
  for (const [step, played, dt, value] of points) {
    const [left, right] = [scale.x(step, played - dt), scale.x(step, played)];
    const y = value === null ? undefined : yOf(value);
    if (right - left >= narrowestUpdate) {
      if (held !== undefined && !boxes.has(right)) line += `H${left}`;
      const box = boxes.get(right) ?? { left, right, top: Infinity, bottom: -Infinity };
      box.top = Math.min(box.top, held ?? Infinity, y ?? Infinity);
      box.bottom = Math.max(box.bottom, held ?? -Infinity, y ?? -Infinity);
      boxes.set(right, box);
      if (y !== undefined) line += `M${right},${y}`;
    } else if (held !== undefined) {
      line += y === undefined ? `H${right}` : `H${right}V${y}`;
    } else if (y !== undefined) {
      line += `M${right},${y}H${right}`; // With no length, this is a dot.
    }
    held = y;
  }
  if (held !== undefined) line += `H${plot.right}`;
  const shapes = [...boxes.values()].map(({ left, right, top, bottom }) =>
    svg("rect", { class: `${kind} update`, x: left, y: top, width: right - left, height: Math.max(bottom - top, 0.5) }),
  );
  return line ? [...shapes, svg("path", { class: kind, d: line })] : [];
}

/** @param {Point[]} points */
function valuesOf(points) {
  return points.flatMap((point) => point[3] ?? []);
}

/** @param {Unit} unit */
function outcomeOf(unit) {
  /** @type {[string, Figure[]][]} */
  const series = [["health", valuesOf(unit.health)], ["shield (dashed)", valuesOf(unit.shield)]];
  const parts = series
    .filter(([, values]) => values.length > 0)
    .map(([name, values]) => `${name} ${figure(values[0])} → ${figure(values[values.length - 1])}`);
  return [...parts, ...(unit.destroyed ? ["destroyed"] : [])].join(", ");
}

/**
 * @param {Unit} unit
 * @param {Scale} scale
 * @param {Hit | undefined} hit Its round gets a mark.
 */
function chart(unit, scale, hit) {
  const values = [...valuesOf(unit.health), ...valuesOf(unit.shield)].map(Number);
  const most = Math.max(...values.filter(Number.isFinite), 0) || 1;
  /** @param {Figure} value */
  const yOf = (value) => plot.bottom - (plot.bottom - plot.top) * Math.max(0, Math.min(Number(value) / most, 1));
  /** @type {(x: number, y: number, anchor: string, text: string, kind?: string) => SVGElement} */
  const label = (x, y, anchor, text, kind = "") => svg("text", { x, y, "text-anchor": anchor, class: kind }, text);
  /** @type {(x1: number, y1: number, x2: number, y2: number, kind: string) => SVGElement} */
  const rule = (x1, y1, x2, y2, kind) => svg("line", { x1, y1, x2, y2, class: kind });
  /** @param {Round[]} rounds */
  const placesOf = (rounds) => [...new Set(rounds.map((round) => scale.span(round)[1]))];

  const [start, end] = scale.ends();
  const [left, right] = hit ? scale.span(hit.round) : [];
  const picture = svg(
    "svg",
    { viewBox: "0 0 360 130", role: "img", "aria-label": `${unit.name}: ${outcomeOf(unit)}` },
    ...[0, most / 2, most].flatMap((value) => [
      rule(plot.left, yOf(value), plot.right, yOf(value), "axis"),
      label(plot.left - 6, yOf(value) + 4, "end", compact.format(value)),
    ]),
    label(plot.left, plot.bottom + 15, "start", start, "start"),
    label(plot.right, plot.bottom + 15, "end", end, "end"),
    ...placesOf(scale.scenario.jumps.map((jump) => jump.round)).flatMap((x) => [
      rule(x, plot.top - 3, x, plot.bottom, "jump"),
      label(x, plot.top - 4, "middle", "↺"),
    ]),
    ...placesOf(scale.scenario.problems.map((problem) => problem.found)).map((x) => label(x, plot.top - 4, "start", "✗", "failure")),
    hit ? svg("path", { class: "cursor", d: `M${left},${plot.top - 3}V${plot.bottom + 3}H${right}V${plot.top - 3}Z` }) : "",
    ...curve("health", unit.health, scale, yOf),
    ...curve("shield", unit.shield, scale, yOf),
  );
  const caption = html("figcaption", {}, html("strong", {}, unit.name), " ", html("span", { class: "quiet" }, outcomeOf(unit)));
  return html("figure", {}, caption, picture);
}

/**
 * Explains the marks that these charts have.
 * @param {Scenario} scenario
 * @param {Element} charts
 */
function chartKey({ jumps }, charts) {
  const mostJumps = 10;
  const jumpsTold = jumps
    .slice(0, mostJumps)
    .map(({ action, line, from, to }) => `↺ The ${action} at line ${line} sets the time from ${figure(from)} to ${figure(to)}\u00a0s.`);
  if (jumps.length > mostJumps) jumpsTold.push(`And ${jumps.length - mostJumps} more.`);
  return [
    ...(charts.querySelector(".update") ? ["A box spans one update, and the values within it: the clock has no finer steps."] : []),
    ...(charts.querySelector(".failure") ? ["✗ marks where a failure showed."] : []),
    ...(charts.querySelector(".jump") ? jumpsTold : []),
  ].join(" ");
}
