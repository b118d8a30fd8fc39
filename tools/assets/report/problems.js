// A scenario's failures and its error, each tied to the hit behind it.

/**
 * The hit that threw, or that last changed the value. If no hit changed it, the last one that reached its entity and
 * left it as it was, since the fault is often a handler that stopped that one.
 * @param {Problem} problem
 * @param {Hit[]} hits
 */
function hitBehind({ cause, found, subject, threw }, hits) {
  const since = hits.filter(({ round }) => round.number >= cause.number && round.number <= found.number);
  if (threw) return since.filter((hit) => hit.trace.some((line) => line.text === "threw")).at(-1);
  const reaching = since.filter((hit) => subject === undefined || hit.trace.some((line) => line.target === subject));
  const causing = since.filter((hit) => hit.round.number === cause.number);
  return causing.find((hit) => reaching.includes(hit)) ?? causing[0] ?? reaching.at(-1);
}

/**
 * @param {Problem} problem
 * @param {Hit | undefined} hit
 * @param {(hit: Hit) => void} show
 */
function problemNote(problem, hit, show) {
  const explanation = html("details", {}, html("summary", {}, "Steps and trace"), html("pre", { tabindex: 0 }, problem.explanation));
  explanation.open = hit === undefined;
  return html(
    "div",
    { class: "problem" },
    html("p", { class: "bad" }, problem.message),
    hit ? button({}, () => show(hit), `Show ${titleOf(hit.trace[0])}, line ${hit.line}`) : "",
    explanation,
  );
}
