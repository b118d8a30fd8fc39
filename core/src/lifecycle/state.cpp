#include "lifecycle/state.hpp"

#include <rondel/core/error.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

const WorldOptions& checked(const WorldOptions& options) {
  const auto require = [](std::string_view name, std::int64_t value, std::int64_t low, std::int64_t high) {
    if (value < low || value > high)
      throw Error(formatted("a world's {} must be from {} to {}, not {}", name, low, high, value));
  };
  require("capacity", options.capacity.value_or(1), 1, 4'000'000'000);
  require("maxNesting", options.maxNesting, 0, 10'000);
  require("maxEvents", options.maxEvents, 0, std::numeric_limits<std::int64_t>::max());
  require("maxGeneration", options.maxGeneration, 1, 0xffff'ffff);
  return options;
}

}  // namespace

State::State(const Registry& registry, const WorldOptions& worldOptions)
    : options(checked(worldOptions)),
      vocabulary(*this, registry),
      store(*this, options.maxGeneration),
      shapes(vocabulary),
      listeners(*this),
      random(options.seed) {
  maxEvents = options.maxEvents;
  maxNesting = options.maxNesting;
  store.take(store.next(store.kindNamed({})), shapes.find({}, true));
}

void State::adopt(const Registry& registry, Adoption how) {
  if (top != nullptr && vocabulary.isRedefinedBy(registry)) {
    postponed.push_back(registry);
    pending = Pending::yes;
  }
  if (!vocabulary.adopt(registry, how)) return;
  shapes.rebuildChains();
  plans.forget();
}

void State::adoptPostponed() {
  const Registry before = vocabulary.registry();
  for (const Registry& registry : std::exchange(postponed, {})) adopt(registry, Adoption::adding);
  // The fields that are new have their defaults by now, where the prefab may have other values.
  for (const auto& [handle, prefab] : std::exchange(spawnedEarly, {})) {
    for (const Prefab::Part& part : prefab->parts) {
      const TypeInfo& type = *part.value.type();
      const TypePtr old = before.findComponent(type.name);
      if (!sameType(type, vocabulary.storage(type.name).type())) continue;
      for (const Field& field : type.fields) {
        const Field* kept = old->findField(field.name);
        if (kept == nullptr || kept->type != field.type)
          entity(handle).write(type.name, field.name, field.read(part.value.data()));
      }
    }
  }
}

std::string State::label(Handle handle) const {
  if (handle.slot == 0) return "world";
  const Symbol kind = store.kindOfPage(pageOf(handle.slot));
  return formatted("{}#{}", kind.empty() ? "entity" : kind.view(), handle.slot);
}

void State::requireIdle(std::string_view action) const {
  if (top != nullptr)
    throw Error(formatted("cannot {} inside a dispatch, a hook or a loop over entities: do it afterwards", action));
}

bool State::gameIsCalling() const {
  for (const Frame* frame = top; frame != nullptr; frame = frame->parent) {
    if (frame->self) return false;
  }
  return ownWork == 0;
}

void State::trace(const TraceEntry& entry) const {
  // Backwards and by index, as a tracer may remove itself.
  for (std::size_t index = tracers.size(); index-- > 0;) {
    if (index < tracers.size()) tracers[index].tracer->record(entry);
  }
}

}  // namespace rondel::detail
