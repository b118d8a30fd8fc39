#include "scenario/steps.hpp"

#include <algorithm>
#include <map>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/values.hpp>
#include <set>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "save/save_reader.hpp"
#include "scenario/expectations.hpp"
#include "scenario/named_fields.hpp"
#include "scenario/paths.hpp"
#include "scenario/step_prefabs.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

constexpr std::uint64_t mostRepeats = 10'000'000;
constexpr double mostNestedRounds = 100'000'000;
constexpr std::int64_t roundsUntil = 10'000;

using Action = decltype(Scenario::Step::action);

class StepReader {
 public:
  StepReader(Loader& loader, const LoadOptions& options, std::vector<Scenario::Step>& steps)
      : loader_(&loader),
        options_(&options),
        steps_(&steps),
        reader_(loader.report, &loader.parameters),
        values_(reader_, loader.words, names_),
        prefabs_(loader, reader_, values_) {
    names_.allowsHandles = true;
  }

  void readAll(Json steps) {
    for (const Json step : steps) {
      if (std::optional<Action> action = read(step)) steps_->push_back({step.place().location(), *std::move(action)});
    }
  }

  /// Reports what is wrong, and may then return nothing.
  std::optional<Action> read(Json step) {
    using Read = std::optional<Action> (StepReader::*)(Json);
    static constexpr std::array<std::string_view, 15> verbs{"spawn",   "dispatch", "update", "attach",  "remove",
                                                            "destroy", "expect",   "save",   "restore", "load",
                                                            "set",     "advance",  "do",     "check",   "repeat"};
    static constexpr std::array<Read, verbs.size()> reads{
        &StepReader::spawn,   &StepReader::dispatch, &StepReader::update, &StepReader::attach,  &StepReader::remove,
        &StepReader::destroy, &StepReader::expect,   &StepReader::save,   &StepReader::restore, &StepReader::load,
        &StepReader::set,     &StepReader::advance,  &StepReader::run,    &StepReader::check,   &StepReader::repeat};
    if (!reader_.isObject(step, "a step")) return std::nullopt;
    std::optional<std::size_t> chosen;
    for (const Json member : step) {
      const auto verb = static_cast<std::size_t>(std::ranges::find(verbs, folded(member.key())) - verbs.begin());
      if (verb == verbs.size()) continue;
      if (chosen && verb != *chosen) {
        report().error(member.keyPlace(), formatted("a step does one thing: give \"{}\" and \"{}\" a step each",
                                                    verbs.at(*chosen), verbs.at(verb)));
        return abandon(step);
      }
      chosen = verb;
    }
    if (chosen) return (this->*reads.at(*chosen))(step);

    for (const Json member : step) {
      report().offer({}, member.key(), verbs);
      if (const std::string_view likely = likelySpelling(member.key(), verbs); !likely.empty()) {
        report().error(member.keyPlace(),
                       formatted("unknown step {}; did you mean {}?", quote(member.key()), quote(likely)));
        return abandon(step);
      }
    }
    report().error(step.place(), formatted("a step needs one of the keys \"{}\"", joined(verbs, "\", \"")));
    return abandon(step);
  }

  /// For a `load` step that names a file, and for `LoadOptions::start`.
  std::optional<Scenario::Step> loadFile(const std::filesystem::path& file, Place from = {}) {
    std::unique_ptr<Document>& save = saves_[file];
    if (save == nullptr) save = loader_->files.folders().readDocument(file, from, largestSave);
    std::optional<Action> load = save != nullptr ? loadFrom(Json(*save)) : std::nullopt;
    if (!load) return std::nullopt;
    digestOfSaves_ = digestOfSaves_ * 31 + Name(save->source->text()).hash();
    return Scenario::Step{Json(*save).place().location(), *std::move(load)};
  }

  std::vector<Scenario::Measure> measures(Json object) {
    std::vector<Scenario::Measure> all;
    if (!reader_.isObject(object, "\"measures\"")) return all;
    for (const Json member : object) {
      if (trimmed(member.key()).empty()) report().error(member.keyPlace(), "a measure needs a name");
      reader_.defines(inFileOf(member.keyPlace(), NameKind::measure), member);
      const std::optional<std::string_view> text = reader_.text(member, "a measure");
      if (!text) continue;
      const Scenario::Code made = code({}, member, {}, true);
      all.push_back({std::string(member.key()), std::string(*text), member.place().location(), made,
                     known(made.function->result).kind == lang::Type::Kind::flag});
    }
    return all;
  }

  [[nodiscard]] const EntityNames& names() const { return names_; }
  [[nodiscard]] std::uint64_t digestOfSaves() const { return digestOfSaves_; }

 private:
  [[nodiscard]] Report& report() const { return reader_.report(); }
  [[nodiscard]] const Registry& registry() const { return loader_->library().registry; }

  /// Keeps later steps from being blamed for a step that could not be read.
  std::optional<Action> abandon(Json step) {
    for (const Json member : step) {
      if (member.key() == "as") bind(member);
    }
    last_ = LastDispatch{.flawed = true};
    return std::nullopt;
  }

  template <class... Key>
  auto keys(Json step, std::string_view verb, const Key&... others) {
    const auto members = reader_.keys(step, "this step", verb, others..., "doc");
    (void)reader_.text(members.back(), "\"doc\"");
    return members;
  }

  std::optional<Scenario::NameIndex> bind(Json as) {
    const std::optional<std::string_view> name = reader_.text(as, "\"as\"");
    if (!name) return std::nullopt;
    if (*name == "world" || isWord(*name, "event")) {
      report().error(as.place(), formatted("the name {} is taken, and cannot be bound", quote(*name)));
    } else if (loader_->parameters.find(*name) != nullptr) {
      report().error(as.place(), formatted("{} is a parameter: give the entity another name", quote(*name)));
    } else if (trimmed(*name).empty() || name->find('.') != std::string_view::npos) {
      report().error(as.place(), formatted("{} cannot be a name: a name is not empty, and has no dot", quote(*name)));
    }
    report().mention(inFileOf(as.place(), NameKind::entity), *name, as.place(), Mention::Role::definition);
    return indexOf(*name);
  }

  Scenario::NameIndex indexOf(std::string_view name) {
    const std::optional<std::size_t> known = names_.names.find(name);
    return known ? static_cast<Scenario::NameIndex>(*known) : names_.add(name);
  }

  std::optional<Scenario::NameIndex> target(Json step, Json name, std::string_view key) {
    if (!name) report().error(step.place(), formatted("this step needs {}, with an entity's name", key));
    const std::optional<std::string_view> text = reader_.text(name, key);
    return text ? values_.entity(*text, name.place()) : std::nullopt;
  }

  TypePtr component(Json name) {
    const std::optional<std::string_view> text = reader_.text(name, "a component's name");
    return text ? loader_->components().component(reader_, *text, name.place()) : nullptr;
  }

  std::int64_t repeats(Json json, std::string_view what) {
    return reader_.whole(json, what, 0, mostRepeats).value_or(1).as<std::int64_t>();
  }

  std::optional<Action> spawn(Json step) {
    const auto [what, as, with, count, kindName, parentName, children, doc] =
        keys(step, "spawn", "as", "with", "count", "kind", "parent", "children");
    const std::optional<Prefab> kind = prefabs_.prefab(what, with, kindName, children);
    const std::optional<Scenario::NameIndex> parent =
        parentName && !parentName.isNull() ? target(step, parentName, "\"parent\"") : std::nullopt;
    const std::optional<Scenario::NameIndex> name = bind(as);
    const std::int64_t number = repeats(count, "\"count\"");
    return kind ? std::optional<Action>(Scenario::Spawn{*kind, name, number, parent}) : std::nullopt;
  }

  Payload data(Json json, const EventInfo* event) {
    Payload payload;
    if (!reader_.isObject(json, "\"data\"")) return payload;
    const Names known = valueNames(event);
    for (const Json member : json) {
      if (const auto index = reader_.lookUp(member.key(), member.keyPlace(), known, scopeOfValues(event))) {
        const Field& field = *event->findValue(known.all()[*index]);
        if (payload.has(field.name))
          report().error(member.keyPlace(), formatted("duplicate key {}", quote(field.name.view())));
        payload.set(field.name, values_.read(member, field, *field.type).value_or(Value()));
        if (loader_->checksOrder) loader_->lints.given(field, *payload.find(field.name));
        continue;
      }
      if (const std::string_view likely = likelySpelling(member.key(), known.all()); !likely.empty()) {
        report().warning(member.keyPlace(), formatted("{} is sent as an extra value; did you mean {}?",
                                                      quote(member.key()), quote(likely)));
      }
      payload.set(member.key(), member.value());
    }
    return payload;
  }

  std::optional<Action> dispatch(Json step) {
    const auto [name, to, values, times, doc] = keys(step, "dispatch", "to", "data", "times");
    const std::optional<std::string_view> typed = reader_.text(name, "\"dispatch\"");
    const auto index = typed ? reader_.lookUp(*typed, name.place(), keywords_, {NameKind::keyword}) : std::nullopt;
    const EventInfo* event = index ? registry().findEvent(keywords_.all()[*index]) : nullptr;
    const bool known = event != nullptr;
    if (typed && !known && loader_->files.complete()) {
      const std::string_view likely = likelySpelling(*typed, keywords_.all());
      report().warning(name.place(), formatted("nothing handles or declares the keyword {}{}", quote(*typed),
                                               likely.empty() ? "" : formatted("; did you mean {}?", quote(likely))));
    }
    const std::optional<Scenario::NameIndex> entity = target(step, to, "\"to\"");
    last_ = LastDispatch{event, data(values, event), !typed || (!known && !loader_->files.complete())};
    for (const Field& extra : known ? std::span<const Field>(event->extras) : std::span<const Field>()) {
      if (extra.required && !last_->data.has(extra.name))
        report().error(name.place(), formatted(R"({}.{} is required: give it under "data")", event->keyword.view(),
                                               extra.name.view()));
    }
    return Scenario::Dispatch{known ? event->keyword : typed.value_or(""), entity.value_or(0), last_->data,
                              repeats(times, "\"times\"")};
  }

  std::optional<Action> update(Json step) {
    const auto [dt, times, doc] = keys(step, "update", "times");
    return Scenario::Update{reader_.seconds(dt, "\"update\"").value_or(0), repeats(times, "\"times\"")};
  }

  std::optional<Action> advance(Json step) {
    const auto [seconds, times, doc] = keys(step, "advance", "times");
    return Scenario::Update{reader_.seconds(seconds, "\"advance\"").value_or(0), repeats(times, "\"times\""), true};
  }

  /// `aliases` gives the code further names for entities, such as those whose own names it could not write.
  Scenario::Code code(Json statements, Json condition, Json aliases = {}, bool isMeasure = false) {
    const auto function = std::make_shared<lang::Function>();
    const EventInfo* event = last_ ? last_->event : nullptr;
    Names own;
    std::vector<std::optional<Scenario::NameIndex>> meant;
    if (reader_.isObject(aliases, "\"with\"")) {
      for (const Json alias : aliases) {
        own.add(alias.key());
        reader_.defines(inFileOf(alias.keyPlace(), NameKind::entity), alias);
        meant.push_back(target(alias, alias, "an entity's name"));
      }
    }
    lang::Checker(loader_->context, function->program,
                  isMeasure ? "in the measure " + quote(condition.key()) : "in this step")
        .step(*function, {&own, &names_.names}, last_ ? lang::resultTypeOf(event) : nullptr, statements, condition,
              isMeasure ? lang::Checker::Wants::measure : lang::Checker::Wants::condition);
    Scenario::Code made{function, {}, event != nullptr ? event->keyword : Symbol()};
    for (const auto& [name, type] : function->parameters) {
      const std::optional<std::size_t> alias = own.find(name.view());
      made.inputs.push_back(name == "event" ? std::nullopt : alias ? meant[*alias] : indexOf(name.view()));
    }
    return made;
  }

  std::optional<Action> run(Json step) {
    const auto [statements, aliases, doc] = keys(step, "do", "with");
    return Scenario::Do{code(statements, {}, aliases)};
  }

  std::optional<Action> check(Json step) {
    const auto [condition, aliases, doc] = keys(step, "check", "with");
    Scenario::Check check{code({}, condition, aliases)};
    check.expectation.where = condition.place().location();
    check.expectation.isCondition = true;
    check.expectation.path = condition.isText() ? condition.text() : "";
    return check;
  }

  std::optional<Action> repeat(Json step) {
    const auto [body, times, until, doc] = keys(step, "repeat", "times", "until");
    if (!body.isList()) {
      reader_.mismatch(body, "\"repeat\"", R"(a list of steps, as in {"repeat": [...], "times": 3})");
      return std::nullopt;
    }
    const std::int64_t rounds = until && !times ? roundsUntil : repeats(times, "\"times\"");
    const double outer = std::exchange(rounds_, until ? rounds_ : rounds_ * static_cast<double>(rounds));
    if (rounds_ > mostNestedRounds && outer <= mostNestedRounds)
      report().error(times.place(), formatted("with the repeats around it, this makes more than the limit of {} rounds",
                                              mostNestedRounds));
    const std::size_t begin = steps_->size();
    steps_->push_back({step.place().location()});
    readAll(body);
    rounds_ = outer;
    // Its condition may name what its steps bind.
    (*steps_)[begin].action =
        Scenario::Repeat{rounds, until ? std::optional(code({}, until)) : std::nullopt, steps_->size()};
    return Scenario::RepeatEnd{begin};
  }

  std::optional<Action> attach(Json step) {
    const auto [name, to, with, duration, doc] = keys(step, "attach", "to", "with", "for");
    const std::optional<Scenario::NameIndex> entity = target(step, to, "\"to\"");
    const std::optional<double> seconds = reader_.seconds(duration, "\"for\"");
    TypePtr type = component(name);
    if (!type) return std::nullopt;
    Prefab::Part part = prefabs_.part(std::move(type), name.place(), with, entity == 0U);
    return Scenario::Attach{std::move(part.value), entity.value_or(0), seconds, std::move(part.priorities)};
  }

  std::optional<Action> remove(Json step) {
    const auto [name, from, doc] = keys(step, "remove", "from");
    const TypePtr type = component(name);
    return Scenario::Remove{type ? type->name : Symbol(), target(step, from, "\"from\"").value_or(0)};
  }

  std::optional<Action> destroy(Json step) {
    const auto [name, doc] = keys(step, "destroy");
    const std::optional<Scenario::NameIndex> entity = target(step, name, "\"destroy\"");
    if (entity == 0U) report().error(name.place(), "the world entity cannot be destroyed");
    return Scenario::Destroy{entity.value_or(0)};
  }

  std::optional<Action> expect(Json step) {
    const auto [paths, doc] = keys(step, "expect");
    Scenario::Expect expect;
    if (!reader_.isObject(paths, "\"expect\"")) return std::nullopt;
    for (const Json member : paths) {
      if (auto expectation = readExpectation(member, loader_->components(), values_, last_))
        expect.expectations.push_back(*std::move(expectation));
    }
    return expect;
  }

  std::optional<Action> save(Json step) {
    const auto [json, doc] = keys(step, "save");
    const std::string_view label = reader_.text(json, "\"save\"").value_or("");
    if (!labels_.find(label)) labels_.add(label);
    return Scenario::Save{std::string(label)};
  }

  std::optional<Action> restore(Json step) {
    const auto [json, doc] = keys(step, "restore");
    const std::optional<std::string_view> typed = reader_.text(json, "\"restore\"");
    if (!typed) return std::nullopt;
    if (const auto label = reader_.lookUp(*typed, json.place(), labels_))
      return Scenario::Restore{std::string(labels_.all()[*label])};
    report().error(json.place(),
                   formatted("no earlier step saves {}{}", quote(*typed), report().hint(*typed, labels_.all())));
    return std::nullopt;
  }

  std::optional<Action> loadFrom(Json save) {
    // A save keeps the names that it was written with, so an editor is not to rename them.
    NameLog* const log = std::exchange(report().log, nullptr);
    std::optional<ParsedSave> parsed = readSave(save, registry(), nullptr, *options_, reader_);
    report().log = log;
    if (!parsed) return std::nullopt;
    Scenario::Load load = std::move(parsed->load);
    for (const auto& [name, handle] : parsed->names) load.names.emplace_back(indexOf(name), handle);
    return load;
  }

  std::optional<Action> load(Json step) {
    const Json save = keys(step, "load").front();
    if (!save.isText()) return loadFrom(save);
    const std::filesystem::path scenario = pathFromText(save.place().source->file());
    std::optional<Scenario::Step> loaded =
        loadFile(loader_->files.folders().namedIn(scenario, std::string(save.text())), save.place());
    return loaded ? std::optional(std::move(loaded->action)) : std::nullopt;
  }

  std::optional<Action> set(Json step) {
    const auto [paths, doc] = keys(step, "set");
    Scenario::Set set;
    if (!reader_.isObject(paths, "\"set\"")) return std::nullopt;
    for (const Json member : paths) {
      if (auto item = readAssignment(member, loader_->components(), values_)) set.items.push_back(*std::move(item));
    }
    return set;
  }

  Loader* loader_;
  const LoadOptions* options_;
  std::vector<Scenario::Step>* steps_;
  Reader reader_;
  EntityNames names_;
  Names labels_;
  Names keywords_ = lang::keywordNames(registry());
  ValueReader values_;
  StepPrefabs prefabs_;
  /// How often the steps that are being read will run, by the `repeat`s around them that have no `until`.
  double rounds_ = 1;
  std::optional<LastDispatch> last_;
  /// The save files that were read, which `names_` goes on pointing into.
  std::map<std::filesystem::path, std::unique_ptr<Document>> saves_;
  std::uint64_t digestOfSaves_ = 0;
};

/// A step on a child that is not there does nothing. A save, or a prefab from elsewhere, may bring any role.
void noteRolesNeverGiven(const EntityNames& names, const Scenario& scenario, Loader& loader) {
  const auto loads = [](const Scenario::Step& step) { return std::holds_alternative<Scenario::Load>(step.action); };
  if (names.children.empty() || !loader.files.complete() || std::ranges::any_of(scenario.steps, loads)) return;
  std::set<Symbol> seen;
  for (const Prefab& prefab : loader.library().registry.prefabs()) {
    for (const Prefab::Child& child : prefab.children()) seen.insert(child.role);
  }
  for (const auto& [name, child] : names.children) {
    const std::optional<Place> place = loader.words.useWithoutKey(roleVocabulary, child.second.view());
    if (!place || !seen.insert(child.second).second) continue;
    loader.report.note(
        *place,
        formatted(
            R"(no prefab gives a child the role {0}, so this names nobody: write "as": {0} in its entry of "children")",
            quote(child.second.view())));
  }
}

}  // namespace

void readSteps(const File& file, const LoadOptions& options, Loader& loader, Scenario& scenario) {
  if (!loader.reader.isList(file.steps, "\"steps\"")) return;
  StepReader reader(loader, options, scenario.steps);
  if (!options.start.empty()) {
    std::optional<Scenario::Step> load = reader.loadFile(options.start);
    if (!load) return;  // Without its names, every step would seem wrong.
    scenario.steps.push_back(*std::move(load));
  } else if (const LibraryData& library = loader.library(); library.world) {
    for (const auto& [value, priorities] : library.world->parts())
      scenario.steps.push_back({library.worldPlace.location(), Scenario::Attach{value, 0, {}, priorities}});
  }
  reader.readAll(file.steps);
  noteRolesNeverGiven(reader.names(), scenario, loader);
  scenario.measures = reader.measures(file.measures);
  readExpectedRanges(file.expect, Reader(loader.report, &loader.parameters), scenario.measures);
  for (const Json part : {file.steps, file.measures})
    findNamedFields(part, reader.names().names, loader.library().registry, scenario);
  scenario.names.assign(reader.names().names.all().begin(), reader.names().names.all().end());
  scenario.digest = Name(file.source->text()).hash() ^ reader.digestOfSaves();
  scenario.handles = reader.names().handles;
  scenario.children = reader.names().children;
}

}  // namespace rondel::detail
