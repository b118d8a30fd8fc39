// Tells the game what a settling has changed.

#include <algorithm>
#include <rondel/stats.hpp>
#include <tuple>

#include "stats/stats.hpp"

namespace rondel::detail {

void Stats::finish(bool tells) {
  using Cause = Report::Cause;
  const std::size_t first = reports_.size();
  const bool isHeard = world_->tracing || statChanged_->isHandled;
  for (const Task& task : tasks_) {
    Watch& watch = watches_.edit(task.watch);
    watch.task = 0;
    const FieldInfo& field = *task.field;
    if (!task.moved || componentOf(watch) == nullptr) continue;
    if (field.field->isVital) lookAtVitals(watch.slot);
    const std::array fromAndTo{field.numberOf(task.from), field.numberOf(watch.seen)};
    if (!tells || task.start != Start::running || fromAndTo[0] == fromAndTo[1]) continue;
    if (task.wasCarried) noteTaken(watch.slot, field, fromAndTo[0] - fromAndTo[1]);
    const bool wasAssigned = task.wasAssigned || task.wasWritten;
    if ((field.field->tellsChanges() && field.key.empty()) ||
        (!wasAssigned && (isHeard || field.storage->type().onStatChanged != nullptr)))
      reports_.push_back(
          {world_->handleAt(watch.slot), &field, fromAndTo, wasAssigned ? Cause::assignment : Cause::modifiers});
  }
  tasks_.clear();
  for (const auto& [storage, slot] : emptied_) {
    if (!mutesPools && storage->has(slot) && storage->isEmptied(slot) && storage->nonEmpty.remove(slot) && tells)
      reports_.push_back(
          {world_->handleAt(slot), &catalog.fieldAt(*storage, storage->type().vitalOffset), {}, Cause::emptied});
  }
  emptied_.clear();
  // By index, as releasing one may leave others unused.
  for (std::size_t index = 0; index < unused_.size();) release(unused_[index++]);
  unused_.clear();
  isSettling_ = false;
  if (reports_.size() == first) return;

  // The order in which they were worked out is no part of the state.
  std::ranges::sort(std::span(reports_).subspan(first), {}, [&](const Report& report) {
    return std::tuple(dispatcher_->slots.birthOf(report.entity.slot), report.field->storage->name, report.field->id,
                      report.field->key, report.cause);
  });
  DeferScope scope(*world_);
  FirstException exception;
  // By index and by copy: a hook may change other stats.
  for (std::size_t index = first, end = reports_.size(); index < end; ++index)
    exception.attempt([&] { tell(Report(reports_[index])); });
  reports_.resize(first);
  exception.rethrow();
  scope.leave();
}

RONDEL_NOINLINE void Stats::tell(const Report& report) {
  const auto& [handle, field, fromAndTo, cause] = report;
  const Entity entity(*world_, handle);
  const Storage& storage = *field->storage;
  const auto isThere = [&] { return world_->alive(report.entity) && storage.has(report.entity.slot); };
  if (!isThere()) return;
  if (cause == Report::Cause::emptied) {
    // What the hook does follows from the write, so a recorder must not take it for a call of the game's.
    const Tracers::OwnWork work(dispatcher_->tracers);
    willWrite(*world_, handle.slot);
    storage.type().onEmptied(storage.type(), storage.address(handle.slot), entity);
    return touch(*world_, handle.slot);
  }
  if (cause == Report::Cause::modifiers) {
    if (world_->tracing) {
      const std::array<Value, 2> parts{fromAndTo[0], fromAndTo[1]};
      dispatcher_->tracers.tell({.kind = TraceEntry::Kind::statChanged,
                                 .entity = entity,
                                 .component = storage.name.view(),
                                 .text = field->path.view(),
                                 .parts = parts});
    }
    if (statChanged_->isHandled) entity.queueEvent(events::statChanged, {field->name, fromAndTo[0], fromAndTo[1]});
    if (const auto hook = storage.type().onStatChanged; hook != nullptr && isThere()) {
      hook(storage.address(handle.slot), entity, field->path);
      if (isThere()) touch(*world_, handle.slot);
    }
  }
  if (field->key.empty()) runChangeHook(*world_, handle, storage, *field->field, fromAndTo[0], fromAndTo[1]);
}

void runChangeHook(WorldView& world, Handle entity, const StorageView& storage, const Field& field, const Value& from,
                   const Value& to) {
  if ((!field.isPeriod && field.onChanged == nullptr) || from == to || !world.alive(entity) ||
      !storage.has(entity.slot))
    return;
  if (field.isPeriod) notePeriodChange(world, entity.slot, storage);
  if (field.onChanged == nullptr || (world.stats->mutesPools && !field.atMost.empty())) return;
  requireRoom(world);
  const Tracers::OwnWork work(world.dispatcher->tracers);
  field.onChanged(wholeStorage(storage).type(), storage.address(entity.slot), {world, entity}, from, to);
  if (world.alive(entity)) touch(world, entity.slot);
}

void reportLimited(WorldView& world, Handle entity, const StorageView& storage, const Field& field, double from) {
  DeferScope scope(world, entity);
  world.stats->noteLimited(entity.slot, world.stats->catalog.fieldAt(storage, field.offset), from);
  scope.leave();
}

}  // namespace rondel::detail
