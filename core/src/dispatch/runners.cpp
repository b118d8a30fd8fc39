// Chooses the code that runs a table's steps: a plain loop, one that its handlers bring, or a fusion.

#include <algorithm>

#include "dispatch/channels.hpp"

namespace rondel::detail {
namespace {

struct Plain {
  RONDEL_INLINE static Mask run(Frame& frame, const StepTable& table, Mask due) {
    const std::uint32_t slot = frame.subject.slot;
    void* payload = frame.payload;
    const Step* steps = table.steps;
    const auto runNext = [&]() RONDEL_INLINE_LAMBDA {
      runHandlerStep(frame, steps[firstPlace(due)], slot, payload);
      due &= due - 1;
      if (due == 0 || frame.flags != 0) [[unlikely]] {
        return false;
      }
      return true;
    };
    assume(due != 0);
    // Each of these is a call of its own, whose target the processor guesses apart from the others'. With a plain
    // loop, four tiny handlers took 17 ns in some runs and 49 in others; this way, 17 in all.
    // NOLINTNEXTLINE(misc-redundant-expression)
    while (runNext() && runNext() && runNext() && runNext() && runNext() && runNext()) {
    }
    return due;
  }
};

const StepTable& fusingFor(const StepTable& table, Mask due) {
  const auto& whole = static_cast<const HandlerTable&>(table);
  return whole.fusings[whole.fusingOfBit[firstPlace(due)]];
}

Outcome enterChosen(WorldView& world, Handle subject, const StepTable& table, void* payload, Payload* extras,
                    Mask due) {
  const StepTable& chosen = fusingFor(table, due);
  return chosen.enter(world, subject, chosen, payload, extras, due);
}

Mask runChosen(Frame& frame, const StepTable& table, Mask due) {
  const StepTable& chosen = fusingFor(table, due);
  return chosen.run(frame, chosen, due);
}

/// Fused code finds a component at its first place in the cache. The rare type that lost that place is left unfused.
bool canServe(const WorldView& world, const Fusion::Part& part, const Step& step) {
  return part.is(wholeStorage(*step.storage).type(), *step.handler) &&
         (part.type == nullptr ||
          world.storageCache.first(Name(part.type()->cppName).hash()).value.storage == step.storage);
}

Mask bitsOf(const FusedStep* parts, Mask subset) {
  Mask bits = 0;
  forSlots(0, subset, [&](std::uint32_t part) { bits |= parts[part].bit; });
  return bits;
}

/// Returns whether each has found a place.
bool placeSubsets(HandlerTable::Fusing& fusing, const Fusion& fusion) {
  fusing.subsets = {};
  bool allPlaced = true;
  for (const auto& [parts, enterSubset] : fusion.subsets) {
    const Mask due = bitsOf(fusing.fused, parts);
    if (std::popcount(due) != std::popcount(parts)) continue;
    auto& entry = fusing.subsets[fusing.placeOf(due)];
    allPlaced = allPlaced && entry.first == 0;
    entry = {due, enterSubset};
  }
  return allPlaced;
}

Outcome enterFusing(WorldView& world, Handle subject, const StepTable& table, void* payload, Payload* extras,
                    Mask due) {
  const auto& fusing = static_cast<const HandlerTable::Fusing&>(table);
  const auto& [subset, enterSubset] = fusing.subsets[fusing.placeOf(due)];
  const EnterFunction otherwise = (due & fusing.fusedBits) != 0 ? fusing.enterAny : fusing.enterUnfused;
  return (subset == due ? enterSubset : otherwise)(world, subject, table, payload, extras, due);
}

HandlerTable::Fusing fitted(const WorldView& world, const Fusion& fusion, const HandlerTable& table) {
  HandlerTable::Fusing fusing{{table.steps, &enterFusing, fusion.run, table.channel, table.always}, {}};
  Mask later = table.bits;
  for (const Fusion::Part& part : fusion.parts) {
    FusedStep& fused = fusing.parts.emplace_back();
    // A static handler may be that of several types. The first that keeps the order will do.
    forSlots(0, later, [&](std::uint32_t bit) {
      if (fused.bit != 0 || !canServe(world, part, table.steps[bit])) return;
      fused = {table.steps[bit], bitOf(bit), later & (bitOf(bit) - 1), later & placesAfter(bit)};
      if (std::has_single_bit(fused.unfused)) fused.onlyUnfused = &table.steps[firstPlace(fused.unfused)];
      later = fused.later;
    });
    fusing.fusedBits |= fused.bit;
  }
  fusing.parts.emplace_back().unfused = later;
  fusing.fused = fusing.parts.data();
  fusing.whole = std::popcount(fusing.fusedBits) == std::ssize(fusion.parts) ? fusing.fusedBits : 0;
  fusing.enterWhole = fusion.subsets.front().enter;
  fusing.enterAny = fusion.enter;
  for (int tries = 0; tries < 64; ++tries) {
    fusing.spread *= 0x9e37'79b9'7f4a'7c15;
    if (placeSubsets(fusing, fusion)) break;
  }
  return fusing;
}

/// The plain runner, unless most of the handlers that no fusion has bring another.
Runner unfusedRunner(const HandlerTable& table, Mask fused) {
  const Runner* other = nullptr;
  int lead = 0;
  forSlots(0, table.bits & ~fused, [&](std::uint32_t bit) {
    const Runner* own = table.steps[bit].handler->runner;
    other = own != nullptr ? own : other;
    lead += own != nullptr ? 1 : -1;
  });
  return lead > 0 ? *other : Runner{&enter<Plain>, &runPlainly};
}

int sizeOf(const HandlerTable::Fusing& fusing) { return std::popcount(fusing.fusedBits); }

}  // namespace

RONDEL_FLATTEN Mask runPlainly(Frame& frame, const StepTable& table, Mask due) {
  return runPart<Plain>(frame, table, due);
}

void resumeSubset(Frame& frame, Mask subset) {
  const auto& last = static_cast<const FusedStep&>(*frame.step);
  if ((frame.flags & Frame::stopped) != 0 && last.table->always == 0) return;
  resume(frame, *last.table, bitsOf(last.table->fused, subset) & last.later);
}

void chooseRunner(const WorldView& world, HandlerTable& table, std::span<const Fusion> fusions) {
  std::vector<HandlerTable::Fusing> all;
  for (const Fusion& fusion : fusions) {
    if (fusion.keyword == table.channel->info.keyword) all.push_back(fitted(world, fusion, table));
  }
  // Each handler goes to the largest fusion that has it, and any other to that of the next handler which has one.
  std::ranges::stable_sort(all, std::greater{}, sizeOf);
  Mask covered = 0;
  for (HandlerTable::Fusing& fusing : all) {
    const Mask added = fusing.fusedBits & ~covered;
    if (added == 0) continue;
    forSlots(0, added,
             [&](std::uint32_t bit) { table.fusingOfBit[bit] = static_cast<std::uint8_t>(table.fusings.size()); });
    covered |= added;
    table.fusings.push_back(std::move(fusing));
  }
  forSlots(0, table.bits & ~covered, [&](std::uint32_t bit) {
    if (const Mask later = covered & placesAfter(bit)) table.fusingOfBit[bit] = table.fusingOfBit[firstPlace(later)];
  });

  const Runner unfused = unfusedRunner(table, covered);
  for (HandlerTable::Fusing& fusing : table.fusings) {
    fusing.enterUnfused = unfused.enter;
    for (FusedStep& part : fusing.parts) part.table = &fusing;
  }
  table.enter = table.fusings.empty() ? unfused.enter : &enterChosen;
  table.run = table.fusings.empty() ? unfused.run : &runChosen;
  table.runner = table.fusings.size() == 1 ? static_cast<const StepTable*>(table.fusings.data()) : &table;
}

}  // namespace rondel::detail
