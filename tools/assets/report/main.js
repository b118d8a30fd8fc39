function main() {
  const { paths, matrices, whyNoMatrix, scenarios } = readData();
  const failing = scenarios.filter((scenario) => scenario.problems.length > 0);
  const fights = counted(matrices.reduce((sum, matrix) => sum + matrix.cells.length, 0), "fight");
  const verdict = failing.length > 0 ? `, ${failing.length} failing` : "";
  document.getElementById("summary")?.append(`${paths.join(", ")}: ${fights} and ${counted(scenarios.length, "scenario")}${verdict}.`);

  document.getElementById("matrix")?.append(matrices.length > 0 ? heatMaps(matrices) : html("p", { class: "quiet" }, whyNoMatrix));

  const section = document.getElementById("scenarios");
  const first = failing[0] ?? scenarios[0];
  scenarios.forEach((scenario, index) => {
    const id = `scenario-${index + 1}`;
    const card = scenarioCard(scenario, id, scenario === first || location.hash === `#${id}`);
    section?.append(card);
    if (scenario.problems.length === 0) return;
    const link = html("a", { class: "bad", href: `#${id}` }, `✗ ${scenario.file}`);
    link.addEventListener("click", () => openCard(card, scenario));
    document.getElementById("failing")?.append(link);
  });
  if (scenarios.length === 0) section?.append(html("p", { class: "quiet" }, "None of the files has steps."));
}

main();
