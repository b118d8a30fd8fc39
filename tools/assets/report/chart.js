// One unit's health and shield through a scenario.

/**
 * @typedef {object} Scale What a scenario's charts run along.
 * @property {boolean} byTime Seconds, or else steps.
 * @property {number} end
 */

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const plot = { left: 46, right: 350, top: 8, bottom: 104 };

/**
 * @param {Scale} scale
 * @param {number} step
 * @param {number} time
 */
function chartX(scale, step, time) {
  return plot.left + ((plot.right - plot.left) * (scale.byTime ? time : step)) / (scale.end || 1);
}

/**
 * @param {Unit} unit
 * @param {Scale} scale
 * @param {Hit | undefined} hit Gets a mark.
 */
function chart(unit, scale, hit) {
  const most = Math.max(...unit.points.flatMap((point) => point.slice(2)).filter(Number.isFinite), 0) || 1;
  /** @param {number} value */
  const chartY = (value) => plot.bottom - ((plot.bottom - plot.top) * Math.max(0, Math.min(value, most) || 0)) / most;
  /** @type {(kind: string, index: 2 | 3) => SVGElement} */
  const curve = (kind, index) => {
    const places = unit.points.map((point) => `${chartX(scale, point[0], point[1])},${chartY(point[index])}`);
    return svg("polyline", { class: kind, points: [places[0], ...places].join(" ") }); // One point makes a dot.
  };
  /** @type {(x: number, y: number, anchor: string, text: string) => SVGElement} */
  const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
  /** @type {(x1: number, y1: number, x2: number, y2: number, kind: string) => SVGElement} */
  const rule = (x1, y1, x2, y2, kind) => svg("line", { x1, y1, x2, y2, class: kind });

  const [first, last] = [unit.points[0], unit.points[unit.points.length - 1]];
  const health = `health ${brief(first[2], 4)} → ${brief(last[2], 4)}`;
  const shield = unit.hasShield ? `, shield (dashed) ${brief(first[3], 4)} → ${brief(last[3], 4)}` : "";
  const mark = hit && chartX(scale, hit.moment, hit.time);
  const picture = svg(
    "svg",
    { viewBox: "0 0 360 124", role: "img", "aria-label": `${unit.name}: ${health}${shield}` },
    ...[0, most / 2, most].flatMap((value) => [
      rule(plot.left, chartY(value), plot.right, chartY(value), "axis"),
      label(plot.left - 6, chartY(value) + 4, "end", compact.format(value)),
    ]),
    label(plot.left, 119, "start", "0"),
    label(plot.right, 119, "end", scale.byTime ? `${brief(scale.end, 4)} s` : `step ${scale.end}`),
    mark ? rule(mark, plot.top - 6, mark, plot.bottom + 4, "cursor") : "",
    curve("health", 2),
    unit.hasShield ? curve("shield", 3) : "",
  );
  const caption = html("figcaption", {}, html("strong", {}, unit.name), " ", html("span", { class: "quiet" }, health + shield));
  return html("figure", {}, caption, picture);
}
