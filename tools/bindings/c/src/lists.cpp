// Finding names, and listing them and the entities that have a component.

#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <rondel/prefabs/detail/explanation.hpp>

#include "values.hpp"
#include "world.hpp"

namespace rondel::c {
namespace {

/// `attempt`, for `work(const IndexedLibrary&)` on the library's latest load.
template <class Work>
bool inLibrary(const char* function, RondelLibrary library, Work work) {
  return attempt(function, [&] { work(*libraryOf(library)->latest()); });
}

template <class T, class Id>
bool findIn(const char* function, RondelLibrary library, NamedList<T> IndexedLibrary::* list, const char* name,
            Id* id) {
  return inLibrary(function, library, [&](const IndexedLibrary& names) {
    required(id, "the result")->id = (names.*list).idOf(textFromC(name, "name"));
  });
}

RondelInfo infoOf(const std::string& name, std::string_view doc, Results& results, const Field& field = {}) {
  Value::List choices;
  for (const Choice& choice : field.choices) choices.emplace_back(choice.name);
  return {results.add(name).as.text, results.add(doc).as.text, results.add(field.initial), field.min, field.max,
          results.add(choices)};
}

RondelInfo infoOf(const IndexedLibrary& names, std::uint64_t id, Results& results) {
  if (names.prefabs.owns(id))
    return infoOf(names.prefabs.nameOf(id), detail::docOfPrefab(names.library, names.prefabs[id].name()), results);
  if (names.components.owns(id)) return infoOf(names.components.nameOf(id), names.components[id]->doc, results);
  if (names.keywords.owns(id)) return infoOf(names.keywords.nameOf(id), names.keywords[id].info->doc, results);
  if (names.parameters.owns(id)) {
    const Field& field = *names.parameters[id].field;
    return infoOf(names.parameters.nameOf(id), field.doc, results, field);
  }
  const FieldPath path = names.pathOf({id});
  Field field = *path.field;
  field.initial = path.partOf(field.initial);
  return infoOf((*path.component)->name.str() + '.' + path.name(), field.doc, results, field);
}

/// Oldest first, without the world entity. The list is this thread's, until the next call.
const std::vector<Handle>& holdersOf(const HeldWorld& held, Symbol component) {
  auto& found = detail::perThread<std::vector<Handle>, struct Holders>();
  detail::findHolders(*held.view, std::array{component}, found);
  return found;
}

}  // namespace
}  // namespace rondel::c

using namespace rondel;
using namespace rondel::c;

bool rondelFindPrefab(RondelLibrary library, const char* name, RondelPrefab* prefab) {
  return findIn(__func__, library, &IndexedLibrary::prefabs, name, prefab);
}

bool rondelFindComponent(RondelLibrary library, const char* name, RondelComponent* component) {
  return findIn(__func__, library, &IndexedLibrary::components, name, component);
}

bool rondelFindKeyword(RondelLibrary library, const char* name, RondelKeyword* keyword) {
  return findIn(__func__, library, &IndexedLibrary::keywords, name, keyword);
}

bool rondelFindField(RondelLibrary library, const char* name, RondelField* field) {
  return inLibrary(__func__, library, [&](const IndexedLibrary& names) {
    *required(field, "the result") = names.findField(textFromC(name, "name"));
  });
}

bool rondelFindParameter(RondelLibrary library, const char* name, RondelParameter* parameter) {
  return findIn(__func__, library, &IndexedLibrary::parameters, name, parameter);
}

bool rondelPrefabs(RondelLibrary library, RondelPrefab* prefabs, size_t capacity, size_t* count) {
  return inLibrary(__func__, library, [&](const IndexedLibrary& names) {
    giveList(names.library.prefabs(), prefabs, capacity, count,
             [&](const Prefab& one) { return RondelPrefab{names.prefabs.idOf(one.name())}; });
  });
}

bool rondelComponents(RondelLibrary library, RondelComponent* components, size_t capacity, size_t* count) {
  return inLibrary(__func__, library, [&](const IndexedLibrary& names) {
    giveList(names.library.registry().components(), components, capacity, count,
             [&](const TypePtr& one) { return RondelComponent{names.components.idOf(one->name.view())}; });
  });
}

bool rondelKeywords(RondelLibrary library, RondelKeyword* keywords, size_t capacity, size_t* count) {
  return inLibrary(__func__, library, [&](const IndexedLibrary& names) {
    giveList(names.library.registry().events(), keywords, capacity, count,
             [&](const EventInfo& one) { return RondelKeyword{names.keywords.idOf(one.keyword.view())}; });
  });
}

bool rondelFields(RondelLibrary library, RondelComponent component, RondelField* fields, size_t capacity,
                  size_t* count) {
  return inLibrary(__func__, library, [&](const IndexedLibrary& names) {
    const TypeInfo& type = *names.components[component.id];
    giveList(type.fields, fields, capacity, count,
             [&](const Field& one) { return RondelField{names.fields.idOf(fullNameOf(type.name, one))}; });
  });
}

bool rondelParameters(RondelLibrary library, RondelKeyword keyword, RondelParameter* parameters, size_t capacity,
                      size_t* count) {
  return inLibrary(__func__, library, [&](const IndexedLibrary& names) {
    const EventInfo& event = *names.keywords[keyword.id].info;
    std::vector<Field> all = event.payload ? event.payload->fields : std::vector<Field>();
    all.insert(all.end(), event.extras.begin(), event.extras.end());
    giveList(all, parameters, capacity, count,
             [&](const Field& one) { return RondelParameter{names.parameters.idOf(fullNameOf(event.keyword, one))}; });
  });
}

bool rondelInfo(RondelLibrary library, uint64_t id, RondelInfo* info) {
  return inLibrary(__func__, library, [&](const IndexedLibrary& names) {
    Results results;
    *required(info, "info") = infoOf(names, id, results);
    results.keep();
  });
}

bool rondelEntities(RondelWorld world, RondelEntity* entities, size_t capacity, size_t* count) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    giveList(held.world.entitiesByAge(), entities, capacity, count, handleToC);
  });
}

bool rondelEntitiesWith(RondelWorld world, RondelComponent component, RondelEntity* entities, size_t capacity,
                        size_t* count) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    giveList(holdersOf(held, held.names->components[component.id]->name), entities, capacity, count, handleToC);
  });
}

bool rondelReadAll(RondelWorld world, RondelField field, RondelEntity* entities, RondelValue* values, size_t capacity,
                   size_t* count) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    const FieldPath path = held.names->pathOf(field);
    const std::span<RondelValue> room = arrayOf(values, capacity, "values");
    // A read may run a modifier, which may ask for a list too. So the caller's copy is the one that is gone through.
    giveList(holdersOf(held, (*path.component)->name), entities, capacity, count, handleToC);
    Results results;
    for (std::size_t index = 0; index < std::min(*count, room.size()); ++index)
      room[index] = results.add(path.readFrom(held.world.entity(handleFromC(entities[index]))));
    results.keep();
  });
}
