#include "scenario/step_prefabs.hpp"

#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"

namespace rondel::detail {

std::optional<std::size_t> StepPrefabs::spawnable(Json name) {
  const Definitions& definitions = loader_->library().definitions;
  const Value* parameter = reader_->constant(name, Value::Kind::text);
  const std::string_view typed =
      parameter != nullptr && !definitions.names().find(name.text()) ? parameter->as<std::string_view>() : name.text();
  const std::optional<std::size_t> index = definitions.match(*reader_, typed, name.place());
  if (!index || !definitions.all()[*index].abstract) return index;
  report().error(name.place(),
                 formatted("the prefab {} is abstract: it is only for extending, and cannot be spawned", quote(typed)));
  return std::nullopt;
}

std::optional<Prefab> StepPrefabs::prefab(Json what, Json with, Json kind, Json children) {
  const LibraryData& library = loader_->library();
  if (!what.isText() && !what.isObject())
    reader_->mismatch(what, "\"spawn\"", "a prefab's name, or an object of components");
  Draft draft;
  Symbol name = reader_->text(kind, "\"kind\"").value_or("");
  if (!name.empty()) report().mention({NameKind::prefab}, name.view(), kind.place(), Mention::Role::likely);
  if (kind && !what.isObject())
    report().error(kind.keyPlace(), "\"kind\" is for a spawn from an object of components: a prefab is its own kind");
  const std::optional<std::size_t> index = what.isText() ? spawnable(what) : std::nullopt;
  if (index) {
    if (!with && !children) return library.prefabs[library.prefabOf[*index].value_or(0)];
    draft = loader_->draft(*index);
    name = library.definitions.all()[*index].name;
  } else if (!what.isObject()) {
    draft.markIncomplete();
  }
  const Edits own = what.isObject() ? readEdits(what, loader_->components(), *values_) : Edits();
  const Edits further = readEdits(with, loader_->components(), *values_);
  draft.apply(own, &report());
  draft.apply(further, &report());
  EntityNames none;
  const auto& more = children_.emplace_back(
      library.definitions.readChildren(children, loader_->components(), ValueReader(*reader_, loader_->words, none)));
  Prefab made = loader_->trees.value().make(name, draft.finish({}, report(), what.place()), index, more, what.place());
  if (more.empty()) children_.pop_back();
  if (loader_->checksOrder) {
    warnOfTies(made, library.registry, what.place(), report(), loader_->ties);
    loader_->lints.given(made.parts());
    loader_->lints.missing.addTree(made, what.place());
  }
  return made;
}

Prefab::Part StepPrefabs::part(TypePtr type, Place place, Json with, bool isForWorld) {
  const Edits edits{readComponentEdit(std::move(type), place, with, *values_)};
  for (const ComponentEdit::OfField& change : edits.front().fields) {
    if ((change.edit.op != Edit::Op::add && change.edit.op != Edit::Op::multiply) ||
        !edits.front().type->fields[change.field].follows.empty())
      continue;
    report().warning(change.edit.place,
                     "attaching starts from the defaults, so this changes the default, not the entity's value");
  }
  Draft draft;
  draft.apply(edits, &report());
  Prefab::Part part = std::move(draft.finish({}, report(), place).front());
  if (loader_->checksOrder) {
    loader_->lints.given(std::span(&part, 1));
    loader_->lints.attached(part.value.type()->name, isForWorld);
  }
  return part;
}

}  // namespace rondel::detail
