#include "library/loader.hpp"

#include <algorithm>
#include <deque>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/compile/declarations.hpp"
#include "rules/compile/functions.hpp"
#include "rules/compile/modifiers.hpp"
#include "rules/compile/named_types.hpp"
#include "rules/compile/tables.hpp"
#include "rules/vm/builtins.hpp"
#include "sheets/sheets.hpp"

namespace rondel::detail {
namespace {

std::set<Symbol> componentsAndStatsSince(const Registry& earlier, const Registry& now) {
  std::set<Symbol> names;
  for (const TypePtr& type : now.components()) {
    if (type != earlier.findComponent(type->name)) names.insert(type->name);
  }
  for (const RuleWord& word : ruleWords(now)) {
    if (word.kind != RuleWord::Kind::stat) continue;
    const RuleWord* old = findRuleWord(earlier, word.kind, word.name);
    if (old == nullptr || old->compiled != word.compiled) names.insert(word.name);
  }
  return names;
}

}  // namespace

Loader::Loader(const Registry& registry, const LoadOptions& options, NameLog* log)
    : report(options.strict),
      files(reader, options),
      checksOrder(options.checkOrder),
      library_(std::make_shared<LibraryData>()),
      components_(registry, true),
      settings_(options.set, reader, library_->sources, library_->settings) {
  library_->registry = registry;
  report.log = log;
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

std::vector<Json> Loader::sections(Json File::* section) const {
  std::vector<Json> all;
  for (const File& file : files.files()) all.push_back(file.*section);
  return all;
}

std::vector<Json> Loader::patchedSections(Json File::* section, Patched what) {
  std::vector<Json> all = sections(section);
  if (checksOrder) noteRivalPatches(all, what == Patched::table, report);
  std::unique_ptr<Document> joined = joinPatches(all, what, reader, files.complete());
  return joined ? std::vector{Json(*made_.emplace_back(std::move(joined)))} : all;
}

std::vector<Json> Loader::prefabSections() {
  std::vector<Json> all;
  for (const File& file : files.files())
    all.push_back(file.sheet ? Json(*made_.emplace_back(prefabsIn(*file.sheet, components_, reader))) : file.prefabs);
  if (checksOrder) noteRivalPatches(all, false, report);
  const Json set(*made_.emplace_back(settings_.patches(all, components_)));
  setWorld_ = memberLike(set, "world");
  all.push_back(memberLike(set, "prefabs"));
  return all;
}

std::vector<Json> Loader::withSettings(std::vector<Json> sections, Settings::Constants what) {
  std::unique_ptr<Document> changed = settings_.setIn(sections, what, components_);
  return changed ? std::vector{Json(*made_.emplace_back(std::move(changed)))} : std::move(sections);
}

void Loader::readParameters() {
  if (files.files().empty()) return;
  const Json section = withSettings({files.files().back().parameters}, Settings::Constants::parameters).front();
  if (!reader.isObject(section, "\"parameters\"")) return;
  for (const Json member : section) {
    if (!isName(member.key()) || std::ranges::count(lang::reservedWords, member.key()) != 0)
      report.error(member.keyPlace(),
                   formatted("{} cannot name a parameter: use letters, digits and _, and no word of the "
                             "rule language",
                             quote(member.key())));
    reader.defines(inFileOf(member.keyPlace(), NameKind::parameter), member);
    if (member.isNull()) reader.mismatch(member, "a parameter", "a number, true, false, text, a list or an object");
    library_->parameters.emplace(
        member.key(),
        std::make_shared<const lang::Table>(member.isNull() ? lang::Table() : lang::readConstant(member, reader)));
  }
  parameters = section.value();
}

void Loader::readPosition() {
  Registry& registry = library_->registry;
  const RuleWord* earlier = findPosition(registry);
  // That of an earlier load must fit the components of this one.
  Value position = earlier != nullptr ? earlier->definition : Value();
  Place place;
  for (const Json given : sections(&File::position)) {
    if (!reader.isList(given, "\"position\"") || reader.texts(given, "\"position\"").size() != given.size()) continue;
    if (place.source != nullptr && given.value() != position)
      report.error(given.place(), "the position is given otherwise at " + place.location().str());
    for (const Json field : given) {
      if (report.log != nullptr) report.log->mentionPath(field.text(), field.place());
    }
    position = given.value();
    place = given.place();
  }
  if (position.isNull() || !files.complete()) return;
  std::vector<Symbol> fields;
  for (const Value& field : position.items()) fields.push_back(field.as<Symbol>());
  try {
    registry.setPosition(fields);
  } catch (const Error& error) {
    report.error(place, error.what());
  }
}

void Loader::recordFormerNames() {
  for (const Json section : sections(&File::retired)) {
    for (const Json name : reader.texts(section, "\"retired\"")) {
      library_->registry.retire(name.text());
      if (const std::size_t dot = name.text().find('.'); dot != std::string_view::npos)
        report.mention({NameKind::component}, name.text().substr(0, dot), name.place());
    }
  }
  const Definitions& definitions = library_->definitions;
  std::map<Symbol, Symbol> heirs;
  for (const Definition& definition : definitions.all()) {
    for (const auto& [was, place] : definition.was) {
      const std::optional<std::size_t> other = definitions.names().find(was.view());
      if (const Symbol heir = heirs.emplace(was, definition.name).first->second; heir != definition.name) {
        report.error(place, formatted("the prefab {} was {} too: a save's entities can become only one of them",
                                      quote(heir.view()), quote(was.view())));
      } else if (other && !definitions.all()[*other].abstract) {
        report.warning(place,
                       formatted("there still is a prefab {}, which a save's entities stay with", quote(was.view())));
      }
      library_->registry.renamePrefab(was, definition.name);
    }
  }
}

void Loader::resolve() {
  const Registry given = library_->registry;
  for (const File& file : files.files()) library_->sources.push_back(file.source);
  lang::declareChoices(sections(&File::choices), reader, library_->registry, files.complete());
  lang::declareEvents(sections(&File::events), reader, words, library_->registry);
  lang::DefinedComponents defined(patchedSections(&File::components, Patched::component), reader, words,
                                  library_->registry);
  components_ = ComponentNames(library_->registry, files.complete());
  readPosition();
  readParameters();
  const std::vector<Json> tables =
      withSettings(patchedSections(&File::tables, Patched::table), Settings::Constants::tables);
  lang::DefinedWords named(tables, patchedSections(&File::functions, Patched::function), reader, library_->registry);
  lang::DefinedStats stats(sections(&File::stats), reader, library_->registry, files.complete());

  EntityNames entities;
  Definitions& definitions = library_->definitions;
  definitions = Definitions(prefabSections(), components_, ValueReader(reader, words, entities));
  recordFormerNames();

  const auto isAbstract = [this](std::size_t index) { return library_->definitions.all()[index].abstract; };
  context = {reader,     &library_->registry,  &definitions.names(),
             isAbstract, files.complete(),     checksOrder ? &lints : nullptr,
             &needs_,    &library_->parameters};
  named.compileFunctions(context);
  stats.compileFormulas(context);
  defined.compileRules(context);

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
  trees.emplace(definitions, library_->registry, report);
  std::vector<bool> hasChildren(count);
  for (const std::size_t index : definitions.order(report)) {
    const Definition& definition = definitions.all()[index];
    Draft draft = inherit(definition, lineage);
    if (definition.incomplete) draft.markIncomplete();
    for (const Edits& edits : definition.edits) draft.apply(edits, &report);
    hasChildren[index] =
        !definition.children.empty() || std::ranges::any_of(definition.parents, [&](const auto& parent) {
          return static_cast<bool>(hasChildren[parent.index]);
        });
    if (!definition.abstract) {
      std::vector<Prefab::Part> parts = draft.finish(definition.name.view(), report, definition.place);
      prefabs[index] = hasChildren[index] ? trees->make(definition.name, std::move(parts), index, {}, definition.place)
                                          : Prefab(library_->registry, definition.name, std::move(parts));
    }
    if (checksOrder && prefabs[index]) warnOfTies(*prefabs[index], library_->registry, definition.place, report, ties);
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
  resolveWorld(ValueReader(reader, words, entities));
  library_->componentsAndStats = componentsAndStatsSince(given, library_->registry);
}

void Loader::resolveWorld(const ValueReader& values) {
  std::deque<Edits> edits;
  Draft draft;
  std::vector<Json> all = sections(&File::world);
  all.push_back(setWorld_);
  for (const Json section : all) {
    if (!section) continue;
    draft.apply(edits.emplace_back(readEdits(section, components_, values)), &report);
    library_->worldPlace = section.keyPlace();
  }
  if (edits.empty()) return;
  library_->world.emplace(library_->registry, Symbol(), draft.finish("world", report, library_->worldPlace));
  const std::span<const Prefab::Part> parts = library_->world->parts();
  library_->registry.addPrefabs(std::array{Prefab(library_->registry, worldPrefab, {parts.begin(), parts.end()})});
  if (checksOrder) warnOfTies(*library_->world, library_->registry, library_->worldPlace, report, ties);
}

void Loader::checkPrefabNames() {
  const Definitions& definitions = library_->definitions;
  for (const auto& [name, place] : words.prefabNames) {
    const std::optional<std::size_t> index = definitions.names().find(name);
    if (index && definitions.all()[*index].abstract) {
      report.error(place, formatted("the prefab {} is abstract, and cannot be spawned", quote(name)));
    } else if (!index && files.complete() && !library_->registry.findPrefab(name)) {
      report.error(place, formatted("unknown prefab {}{}", quote(name), report.hint(name, definitions.names().all())));
    }
  }
  for (const auto& [name, component, function, place] : needs_) {
    const std::optional<Prefab> prefab = library_->registry.findPrefab(name);
    if (prefab && prefab->findPart(component) == nullptr && report.errors() == 0)
      report.error(place,
                   formatted(R"({} needs a prefab that has {}, and {} has none: add "{}": {{}} to its components)",
                             function.view(), component.view(), quote(name.view()), component.view()));
  }
}

void Loader::checkStatNames() {
  for (const auto& [name, place] : words.statNames) {
    lints.modified(name);
    try {
      findStat(library_->registry, name);
    } catch (const Error& error) {
      if (files.complete()) report.error(place, error.what());
    }
  }
}

void Loader::noteReplaced() {
  const Registry& registry = library_->registry;
  const auto note = [&](std::string_view name, Json File::* section, const char* what) {
    Place place;
    for (const Json definitions : sections(section)) {
      if (!definitions || !definitions.isObject()) continue;
      for (const Json member : definitions)
        place = place.source == nullptr && member.key() == name ? member.keyPlace() : place;
    }
    report.note(place, formatted("the game's own {0} {1} replaces the standard {1} everywhere", what, name));
  };
  for (const Symbol name : replacedComponents(registry)) note(name.view(), &File::components, "component");
  for (const Symbol name : replacedFunctions(registry)) note(name.view(), &File::functions, "function");
  for (const RuleWord& word : ruleWords(registry)) {
    if (word.kind == RuleWord::Kind::function &&
        std::ranges::count(lang::builtins(), word.name.view(), &lang::Builtin::name) != 0)
      note(word.name.view(), &File::functions, "function");
  }
}

void Loader::lint() {
  noteReplaced();
  for (const Prefab& prefab : library_->prefabs) lints.given(prefab.parts());
  for (std::size_t index = 0; index < library_->prefabOf.size(); ++index) {
    if (const std::optional<std::size_t> made = library_->prefabOf[index])
      lints.missing.addTree(library_->prefabs[*made], library_->definitions.all()[index].place);
  }
  for (const Prefab::Part& part : library_->world ? library_->world->parts() : std::span<const Prefab::Part>()) {
    lints.given(std::span(&part, 1));
    lints.attached(part.value.type()->name, true);
  }
  for (const TypePtr& type : library_->registry.components()) {
    for (const Field& field : type->fields) lints.given(field, field.initial);
    for (const ModifierInfo& modifier : type->modifiers) lints.modified(statOf(modifier).view());
  }
  for (const EventInfo& event : library_->registry.events()) {
    for (const Field& extra : event.extras) lints.given(extra, extra.initial);
  }
  words.forEach([&](Symbol vocabulary, std::string_view word) { lints.given(Field{{}, vocabulary}, word); });
  lints.warn(report);
}

Library Loader::finish() {
  words.warnOfSlips(report);
  checkPrefabNames();
  checkStatNames();
  if (checksOrder && report.errors() == 0) lint();
  library_->warnings = report.finish();
  return Library(library_);
}

}  // namespace rondel::detail
