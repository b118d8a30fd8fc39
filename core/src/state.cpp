#include "state.hpp"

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
