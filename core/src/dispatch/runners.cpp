// Chooses the code that runs a table's steps: a plain loop, or a fusion.

#include <algorithm>

#include "dispatch/channels.hpp"

namespace rondel::detail {
namespace {

struct Plain {
  RONDEL_INLINE static Mask run(Frame& frame, const StepTable& table, Mask due, std::uint32_t slot, void* payload) {
    const Step* steps = table.steps;
    do {
      const Step& step = steps[firstPlace(due)];
      due &= due - 1;
      runStep(frame, step, slot, payload);
    } while (due != 0 && frame.flags == 0);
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

HandlerTable::Fusing fitted(const Fusion& fusion, const HandlerTable& table) {
  HandlerTable::Fusing fusing{
      {.steps = table.steps, .enter = fusion.enter, .run = fusion.run, .channel = table.channel}, {}};
  for (const Fusion::Part& part : fusion.parts) {
    FusedStep& fused = fusing.parts.emplace_back();
    // A static handler may be that of several types. The first that keeps the order will do.
    forSlots(0, table.bits, [&](std::uint32_t bit) {
      const Step& step = table.steps[bit];
      if (fused.bit == 0 && bitOf(bit) > fusing.fusedBits && part.is(step.storage->name, *step.handler))
        fused = {step, bitOf(bit)};
    });
    fusing.fusedBits |= fused.bit;
  }
  fusing.fused = fusing.parts.data();
  return fusing;
}

int sizeOf(const HandlerTable::Fusing& fusing) { return std::popcount(fusing.fusedBits); }

}  // namespace

void chooseRunner(HandlerTable& table, std::span<const Fusion> fusions) {
  std::vector<HandlerTable::Fusing> all;
  for (const Fusion& fusion : fusions) {
    if (fusion.keyword == table.channel->info.keyword) all.push_back(fitted(fusion, table));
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

  if (table.fusings.size() == 1) {
    static_cast<StepTable&>(table) = table.fusings.front();
  } else {
    table.enter = table.fusings.empty() ? &enter<Plain> : &enterChosen;
    table.run = table.fusings.empty() ? &runPart<Plain> : &runChosen;
  }
}

}  // namespace rondel::detail
