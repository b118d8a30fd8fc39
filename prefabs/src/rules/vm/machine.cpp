#include <algorithm>
#include <utility>

#include "format.hpp"
#include "rules/vm/members.hpp"

namespace rondel::detail::lang {

namespace {

/// A line for each call that has led to a site, which must be the one that is running.
std::string callsTo(const Site& site) {
  std::string lines;
  const Cell* cells = site.isInFunction ? *threadScratch().cells : nullptr;
  for (const Site* inner = &site; inner->isInFunction;) {
    const auto* call = cells[resultCell].as<const Op*>();
    cells -= call->into.cell;
    inner = call->site;
    lines += formatted("\n  called at {}, {}", inner->where.str(), *inner->owner);
  }
  return lines;
}

[[noreturn]] RONDEL_COLD void throwOverBudget(const WorldView& world, const Site& site) {
  const Site* loop = site.loop != nullptr ? site.loop : threadScratch().loop;
  const Site& named = loop != nullptr ? *loop : site;
  throw RunawayError(formatted("more than {} steps of work under one call (the world's maxWork). The {} is at {}, {}{}",
                               world.maxWork, loop != nullptr ? "loop" : "last of them", named.where.str(),
                               *named.owner, named.owner == site.owner ? callsTo(site) : ""));
}

void spend(WorldView& world, const Site& site, std::size_t steps) {
  if (!spendWork(world, steps)) throwOverBudget(world, site);
}

RONDEL_INLINE const Op* performAction(const Op* op, Cell* cells, Frame& frame, Scratch& scratch) {
  const std::uint32_t before = scratch.arena.mark().total;
  cells[op->into.cell] = op->site->action({{cells + op->a.cell, op->a.offset}, frame, *op->site, scratch});
  if (scratch.arena.mark().total != before) spend(*frame.world, *op->site, scratch.arena.mark().total - before);
  return op + 1;
}

/// Leaves the thread's scratch as a run found it.
class RunScope {
 public:
  RunScope(Scratch& scratch, Frame& frame, Cell* const* cells)
      : scratch_(&scratch),
        frame_(&frame),
        mark_(scratch.arena.mark()),
        limits_(scratch.limits.size()),
        nextLimit_(std::exchange(scratch.nextLimit, limits_)),
        parts_(scratch.parts.size()),
        loop_(scratch.loop),
        cells_(std::exchange(scratch.cells, cells)) {}
  RunScope(const RunScope&) = delete;
  RunScope& operator=(const RunScope&) = delete;
  RONDEL_INLINE ~RunScope() {
    // Limits are left only if the rule has failed, and that error came first.
    while (scratch_->nextLimit < scratch_->limits.size())
      FirstException().attempt([&] { followLimits(*scratch_, *frame_->world); });
    if (std::exchange(scratch_->nextLimit, nextLimit_) != limits_) scratch_->limits.resize(limits_);
    if (scratch_->parts.size() != parts_) scratch_->parts.resize(parts_);
    scratch_->loop = loop_;
    scratch_->cells = cells_;
    scratch_->arena.release(mark_);
    if (mark_.total == 0) scratch_->arena.trim();
  }

 private:
  Scratch* scratch_;
  Frame* frame_;
  Arena::Mark mark_;
  std::size_t limits_;
  std::size_t nextLimit_;
  std::size_t parts_;
  const Site* loop_;
  Cell* const* cells_;
};

/// Frees what the last turn has made, if it may, and returns how many there have been.
RONDEL_INLINE std::size_t endTurn(const Op* op, Cell* loop, Scratch& scratch) {
  const auto index = loop[loopIndex].as<std::size_t>();
  if (index == 0) {
    loop[loopMark] = Cell::of(scratch.arena.mark());
  } else if (op->b.cell != 0) {
    scratch.arena.release(loop[loopMark].as<Arena::Mark>());
  }
  loop[loopIndex] = Cell::of(index + 1);
  return index;
}

RONDEL_INLINE const Op* beginTurn(const Op* op, Frame& frame, Scratch& scratch) {
  scratch.loop = op->site;
  spend(*frame.world, *op->site, op->site->number);
  return op + 1;
}

}  // namespace

Scratch& threadScratch() { return perThread<Scratch>(); }

void fail(const Site& site, std::string_view reason) {
  throw RuleError(site.where, formatted("{}: {}{}", *site.owner, reason, callsTo(site)));
}

void Call::spend(std::size_t steps) const { lang::spend(view(), site, steps); }

// Not inlined: the rules' runners are flattened, and each would take in the whole machine.
RONDEL_NOINLINE void runFrom(const Op* op, Cell* cells, Frame& frame) {
  Scratch& scratch = threadScratch();
  RunScope scope(scratch, frame, &cells);
  try {
    while (op != nullptr) {
      if (op->run != &handOver) {
        op = op->run(op, cells, frame);
      } else if (op->site->step == &perform) {
        op = performAction(op, cells, frame, scratch);  // Most are, and this spares them a call.
      } else {
        op = op->site->step(op, cells, frame, scratch);
      }
    }
  } catch (const Fault& fault) {
    fail(*op->site, fault.what());
  }
  if (scratch.nextLimit != scratch.limits.size()) followLimits(scratch, *frame.world);
}

void followLimits(Scratch& scratch, WorldView& world) {
  while (scratch.nextLimit < scratch.limits.size())
    followLimit(Scratch::WrittenLimit(scratch.limits[scratch.nextLimit++]), world);
}

const Op* handOver(const Op* op, Cell* /*cells*/, Frame& /*frame*/) { return op; }

const Op* perform(const Op* op, Cell*& cells, Frame& frame, Scratch& scratch) {
  return performAction(op, cells, frame, scratch);
}

const Op* moveToArena(const Op* op, Cell*& cells, Frame& /*frame*/, Scratch& scratch) {
  const Cell* given = std::exchange(cells, scratch.arena.take(op->site->number));
  std::copy_n(given, selfCell + 1, cells);
  return op + 1;
}

const Op* callFunction(const Op* op, Cell*& cells, Frame& frame, Scratch& /*scratch*/) {
  spend(*frame.world, *op->site, op->site->number);
  const auto& function = op->site->get<Program>();
  cells += op->into.cell;
  cells[resultCell] = Cell::of(op);
  return (op->b.cell != 0 && frame.world->tracing ? function.traced : function.plain).data();
}

const Op* giveBack(const Op* op, Cell*& cells, Frame& /*frame*/, Scratch& /*scratch*/) {
  const auto* caller = std::exchange(cells[resultCell], cells[op->a.cell]).as<const Op*>();
  if (caller == nullptr) return nullptr;
  cells -= caller->into.cell;
  return caller + 1;
}

const Op* nextTurn(const Op* op, Cell*& cells, Frame& frame, Scratch& scratch) {
  Cell* loop = cells + op->a.cell;
  const std::size_t index = endTurn(op, loop, scratch);
  if (index == loop[loopList].items().size()) return op + op->jump;
  loop[loopItem] = loop[loopList].items()[index];
  return beginTurn(op, frame, scratch);
}

const Op* nextRound(const Op* op, Cell*& cells, Frame& frame, Scratch& scratch) {
  endTurn(op, cells + op->a.cell, scratch);
  return beginTurn(op, frame, scratch);
}

}  // namespace rondel::detail::lang
