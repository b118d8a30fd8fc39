#include "library/loader.hpp"

#include <algorithm>

#include "rules/compile/declarations.hpp"

namespace rondel::detail {

Loader::Loader(const Registry& registry, const LoadOptions& options)
    : report(options.strict),
      files(reader, options.watch),
      checksOrder(options.checkOrder),
      library_(std::make_shared<LibraryData>()),
      components_(registry, true) {
  library_->registry = registry;
}

Draft Loader::inherit(const Definition& definition, Lineage& lineage) const {
  if (definition.parents.empty()) return {};
  // The first parent's line comes first and whole, so its result is the starting point.
  Draft draft = drafts_[definition.parents.front().index];
  if (definition.parents.size() == 1) return draft;

  lineage.reset();
  lineage.add(definition.parents.front().index);
  for (const Definition::Parent& parent : definition.parents) {
    for (const std::size_t index : lineage.add(parent.index)) {
      const Definition& ancestor = library_->definitions.all()[index];
      if (ancestor.incomplete) draft.markIncomplete();
      for (const Edits& edits : ancestor.edits) draft.apply(edits, nullptr);
    }
  }
  return draft;
}

void Loader::resolve() {
  std::vector<Json> events;
  std::vector<Json> components;
  for (const File& file : files.files()) {
    library_->sources.push_back(file.document->source);
    events.push_back(file.events);
    components.push_back(file.components);
  }
  declareEvents(events, reader, library_->registry);
  DefinedComponents defined(components, reader, library_->registry);
  components_ = ComponentNames(library_->registry, files.complete());

  EntityNames entities;
  Definitions& definitions = library_->definitions;
  definitions = Definitions(files, components_, ValueReader(reader, words, entities));

  const auto isAbstract = [&](std::size_t index) { return definitions.all()[index].abstract; };
  defined.compileRules({&library_->registry, &definitions.names(), isAbstract, files.complete()});

  const std::size_t count = definitions.all().size();
  const bool stepsFollow =
      std::ranges::any_of(files.files(), [](const File& file) { return static_cast<bool>(file.steps); });
  std::vector<bool> needed(count, stepsFollow);
  for (const Definition& definition : definitions.all()) {
    for (const Definition::Parent& parent : definition.parents) needed[parent.index] = true;
  }

  drafts_.resize(count);
  std::vector<std::optional<Prefab>> prefabs(count);
  Lineage lineage(definitions);
  for (const std::size_t index : definitions.order(report)) {
    const Definition& definition = definitions.all()[index];
    Draft draft = inherit(definition, lineage);
    if (definition.incomplete) draft.markIncomplete();
    for (const Edits& edits : definition.edits) draft.apply(edits, &report);
    if (!definition.abstract)
      prefabs[index].emplace(library_->registry, definition.name, draft.finish(definition.name.view(), report));
    if (checksOrder && prefabs[index]) warnOfTies(*prefabs[index], definition.place, report, ties);
    if (needed[index]) drafts_[index] = std::move(draft);
  }
  library_->prefabs.reserve(count);
  for (std::optional<Prefab>& prefab : prefabs) {
    library_->prefabOf.push_back(prefab ? std::optional(library_->prefabs.size()) : std::nullopt);
    if (prefab) library_->prefabs.push_back(*std::move(prefab));
  }
  // Taken back from the registry, each brings the others along to a world that was made before this load.
  library_->registry.addPrefabs(library_->prefabs);
  for (Prefab& prefab : library_->prefabs) prefab = library_->registry.findPrefab(prefab.name()).value_or(prefab);
}

Library Loader::finish() {
  words.warnOfSlips(report);
  library_->warnings = report.finish();
  return Library(library_);
}

}  // namespace rondel::detail
