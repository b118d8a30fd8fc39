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

/** @param {Line} line */
function titleOf(line) {
  if (line.kind === "dispatch" && line.name === "attack") return `attack by ${line.target}`;
  if (line.kind === "resumed") return `${line.name}, continued`;
  return line.kind === "dispatch" ? `${line.name} → ${line.target}` : (line.name ?? "");
}

/** @param {Line} line */
function effectsOf(line) {
  const text = line.kind === "skipped" ? `skipped: ${line.text}` : line.text;
  const parts = [...(line.notes ?? []), ...(text ? [text] : [])];
  const cell = html("td");
  parts.forEach((part, index) => cell.append(index > 0 ? " " : "", html("span", {}, index + 1 < parts.length ? part + "," : part)));
  if (line.stops) cell.append(" ", html("strong", { class: "stop" }, "■ stops it"));
  if (line.why) cell.append(html("ul", { class: "why" }, ...line.why.map((reason) => html("li", {}, reason))));
  if (line.origin) cell.append(html("small", {}, line.origin));
  return cell;
}

/** @param {Line[]} trace */
function waterfall(trace) {
  const spans = trace.map(({ amount }) => amount && { before: Number(amount[0]), after: Number(amount[1]) });
  const most = spans
    .flatMap((span) => (span ? [span.before, span.after] : []))
    .reduce((high, amount) => (amount > high && amount < Infinity ? amount : high), 0);
  const body = html("tbody");
  trace.forEach((line, index) => {
    const span = spans[index];
    const indent = 2 * line.depth - (line.kind === "dispatch" ? 0 : 1);
    body.append(
      html(
        "tr",
        { class: line.kind },
        html("th", { scope: "row", style: `--indent: ${indent}` }, titleOf(line)),
        html("td", { class: "number quiet" }, String(line.priority ?? "")),
        html("td", { class: "number change" }, span ? changeText(span) : ""),
        html("td", { class: "number amount" }, span ? figure(span.after) : ""),
        html("td", {}, span ? amountBar(span, most) : ""),
        effectsOf(line),
      ),
    );
  });
  const titles = ["Event or handler", "Priority", "Change", "Amount", "", "What happened"].map((title, column) =>
    html("th", { scope: "col", class: column >= 1 && column <= 3 ? "number" : "" }, title),
  );
  const table = html("table", { class: "waterfall" }, html("thead", {}, html("tr", {}, ...titles)), body);
  return html("div", { class: "fall" }, table);
}
