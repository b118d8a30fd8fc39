// Pools: the fields that may not exceed another, as health may not its max.

#include <algorithm>
#include <cmath>
#include <rondel/stats.hpp>

#include "stats/stats.hpp"

namespace rondel::detail {

double carried(Carry carry, double value, double from, double to) {
  if (value == 0 || carry == Carry::clamp || from == to) return value;
  if (value == from) return to;
  if (carry == Carry::shift) return value + std::max(0.0, to - from);
  return from > 0 ? value * to / from : value;
}

/// What a pool comes to whose terms make `result` of its base.
RONDEL_NOINLINE double Stats::poolValue(Id stat, const FieldInfo& field, const std::byte* component, double result) {
  Watch& watch = watches_.edit(stat);
  const Task& task = taskOf(stat);
  const double old = field.numberOf(watch.seen);
  double wanted = watch.isSpent ? old + (result - watch.result) : result;
  // No modifier raises the dead.
  if (field.field->isVital && isEmptied(old) && watch.base <= 0 && !task.wasAssigned && task.start == Start::running)
    wanted = old;
  const double limit = field.limit->number(component);
  const double value = field.fitted(std::min(wanted, limit));
  watch.result = result;
  watch.isSpent = value != field.fitted(std::min(result, limit));
  return value;
}

/// It goes by the values at the start of the settling, so a limit that moves twice carries once.
RONDEL_NOINLINE void Stats::carry(Id limit, std::byte* component) {
  const Task own = taskOf(limit);
  const std::uint32_t slot = watches_[limit].slot;
  const double from = own.field->numberOf(own.from);
  const double to = own.field->number(component);
  for (const FieldInfo* field : own.field->limited) {
    const Id known = find(slot, *field);
    if (known != 0 && isOpen(known)) continue;
    if (known != 0 && watches_[known].terms.size != 0 && terms_.totalsOf(known, watches_[known].terms).terms != 0) {
      markDirty(known);
      continue;
    }
    const double now = field->number(component);
    const double start = known != 0 && taskOf(known).wasCarried ? field->numberOf(taskOf(known).from) : now;
    double value = own.start == Start::running ? carried(own.field->rule->carry, start, from, to) : start;
    if (own.start == Start::fresh && start == from) value = to;
    const auto earlier = taken.find({world_->handleAt(slot), field->id});
    if (earlier != taken.end() && to > from && own.start == Start::running &&
        !(field->field->isVital && isEmptied(start)))
      value += std::min(earlier->second, to - from);
    value = std::min(value, to);
    if (value != start) value = field->fitted(value);
    if (value == now || std::isnan(value)) continue;

    const Id pool = known != 0 ? known : watch(slot, Watch::Kind::field, field->id);
    compare(pool);
    taskOf(pool).start = own.start;
    noteMove(pool);
    taskOf(pool).wasCarried = true;
    watches_.edit(pool).base = value;
    unused_.push_back(pool);
    changed_.push_back(pool);
    move(pool, component, value);
  }
}

/// A negative amount has come back.
RONDEL_NOINLINE void Stats::noteTaken(std::uint32_t slot, const FieldInfo& pool, double amount) {
  Frame* outermost = nullptr;
  for (Frame* frame = world_->top; frame != nullptr && (frame->flags & Frame::pass) == 0; frame = frame->parent) {
    if ((frame->flags & Frame::defers) == 0) outermost = frame;
  }
  if (outermost == nullptr || pool.limit->rule->carry != Carry::clamp) return;
  outermost->flags |= Frame::wrote;  // So that its step's end forgets this.
  world_->disturb();
  enter(slot);  // So that an assignment to the pool comes to `assign`.
  double& sum = taken[{world_->handleAt(slot), pool.id}];
  sum = std::max(0.0, sum + amount);
}

void Stats::noteLimited(std::uint32_t slot, const FieldInfo& field, double from) {
  const double to = field.number(field.storage->address(slot));
  noteTaken(slot, field, from - to);
  // There may have been no look at it before that write.
  if (field.field->isVital && !isEmptied(from)) {
    field.storage->nonEmpty.add(slot);
    store_->hasSlotExtras = true;
  }
  ownFieldChanged(slot, field);
  tell({world_->handleAt(slot), &field, {from, to}});
  look(slot);
  settle();
}

}  // namespace rondel::detail
