// A scenario's failures and its error, each with the way to the row behind it.

/**
 * @param {Problem} problem
 * @param {Fight} fight
 * @param {(row: number) => void} show
 */
function problemNote({ message, explanation, row }, fight, show) {
  const text = html("details", {}, html("summary", {}, "As the command line tells it"), html("pre", { tabindex: 0 }, explanation));
  text.open = row === null;
  const note = html("div", { class: "problem" }, html("p", { class: "bad" }, message));
  if (row !== null) {
    const event = fight.eventOf(row);
    const handler = [row, fight.parents[row]].find((one) => one >= 0 && fight.kind(one) === "handler");
    const place = fight.kind(event) === "dispatch" ? titleOf(fight, event) : "the step that set it";
    note.append(button({}, () => show(row), `Show ${handler === undefined ? "" : `${titleOf(fight, handler)} in `}${place}`));
  }
  note.append(text);
  return note;
}
