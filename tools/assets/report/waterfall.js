// What each handler did to an event, with a bar for its amount.

/** @typedef {{before: number, after: number}} Span */

/**
 * For each line, the amount of its event before and after it. None if that event has no amount.
 * @param {Line[]} trace
 * @returns {(Span | undefined)[]}
 */
function amountsIn(trace) {
  /** @type {(number | undefined)[]} By the depth of a dispatch. */
  const running = [];
  return trace.map((line) => {
    if (line.kind === "dispatch") {
      running[line.depth] = line.amount;
      return line.amount === undefined ? undefined : { before: line.amount, after: line.amount };
    }
    const before = running[line.depth - 1];
    const after = line.amount ?? before;
    running[line.depth - 1] = after;
    return line.kind === "handler" && after !== undefined ? { before: before ?? 0, after } : undefined;
  });
}

/**
 * @param {Span} span
 * @param {number} most
 */
function amountBar({ before, after }, most) {
  const track = html("div", { class: "track", "aria-hidden": true });
  /** @type {[string, number][]} */
  const parts = [["kept", Math.min(before, after)], ["lost", before - after], ["gained", after - before]];
  for (const [kind, amount] of parts) {
    if (amount > 0) track.append(html("div", { class: kind, style: `width: ${(100 * amount) / most}%` }));
  }
  return track;
}

/** @param {Span} span */
function changeText({ before, after }) {
  return before === after ? "" : `${after > before ? "+" : "−"}${brief(Math.abs(after - before))}`;
}

/** @param {Line} line */
function titleOf(line) {
  if (line.kind === "dispatch" && line.name === "attack") return `attack by ${line.target}`;
  return line.kind === "dispatch" ? `${line.name} → ${line.target}` : (line.name ?? "");
}

/** @param {Line} line */
function effectsOf(line) {
  const text = line.kind === "skipped" ? `skipped: ${line.text}` : line.text;
  const parts = [...(line.notes ?? []), ...(text ? [text] : [])];
  const cell = html("td");
  parts.forEach((part, index) => cell.append(index > 0 ? " " : "", html("span", {}, index + 1 < parts.length ? part + "," : part)));
  if (line.stops) cell.append(" ", html("strong", { class: "stop" }, "■ stops it"));
  if (line.origin) cell.append(html("small", {}, line.origin));
  return cell;
}

/** @param {Line[]} trace */
function waterfall(trace) {
  const spans = amountsIn(trace);
  const most = spans.reduce((high, span) => Math.max(high, span?.after ?? 0), 0);
  const body = html("tbody");
  trace.forEach((line, index) => {
    const span = spans[index];
    const indent = 0.6 + 1.6 * line.depth - (line.kind === "dispatch" ? 0 : 0.8);
    body.append(
      html(
        "tr",
        { class: line.kind },
        html("th", { scope: "row", style: `padding-left: ${indent}rem` }, titleOf(line)),
        html("td", { class: "number quiet" }, String(line.priority ?? "")),
        html("td", { class: "number change" }, span ? changeText(span) : ""),
        html("td", { class: "number amount" }, span ? brief(span.after) : ""),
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
