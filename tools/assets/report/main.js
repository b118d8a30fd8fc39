function main() {
  const { paths, matrix, scenarios } = readData();
  const failing = scenarios.filter((scenario) => scenario.problems.length > 0);
  const fights = counted(matrix?.cells.length ?? 0, "fight");
  const verdict = failing.length > 0 ? `, ${failing.length} failing` : "";
  document.getElementById("summary")?.append(`${paths.join(", ")}: ${fights} and ${counted(scenarios.length, "scenario")}${verdict}.`);

  const none = "There is no prefab with Attack, or none with Life.";
  document.getElementById("matrix")?.append(matrix ? new HeatMap(matrix).node : html("p", { class: "quiet" }, none));

  const section = document.getElementById("scenarios");
  const first = failing[0] ?? scenarios[0];
  for (const scenario of scenarios) section?.append(scenarioCard(scenario, scenario === first));
  if (scenarios.length === 0) section?.append(html("p", { class: "quiet" }, "None of the files has steps."));
}

main();
