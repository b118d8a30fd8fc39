#pragma once

#include <rondel/core/detail/steps.hpp>
#include <vector>

namespace rondel::detail {

/// Runs a chain with these handlers inlined, each behind a test of its bit. Any other handler is called between them.
template <auto... Methods>
class Fused {
 public:
  RONDEL_INLINE static Mask run(Frame& frame, const StepTable& table, Mask due, std::uint32_t slot, void* payload) {
    while (true) {
      const Mask stranger = lowestBit(due & ~table.fusedBits);
      if (const Mask before = due & (stranger - 1)) [[likely]] {
        const FusedStep* step = table.fused;
        if (!(runOne<Methods>(frame, *step++, before, slot, payload) && ...)) [[unlikely]] {
          return after(static_cast<const FusedStep*>(frame.step)->bit, due);
        }
      }
      if (stranger == 0) [[likely]] {
        return 0;
      }
      runStep(frame, table.steps[firstPlace(stranger)], slot, payload);
      due = after(stranger, due);
      if (frame.flags != 0 || due == 0) return due;
    }
  }

 private:
  static Mask after(Mask bit, Mask due) { return due & ~(bit | (bit - 1)); }

  /// Returns whether the chain may go straight on.
  template <auto Method>
  RONDEL_INLINE static bool runOne(Frame& frame, const FusedStep& step, Mask due, std::uint32_t slot, void* payload) {
    if ((due & step.bit) == 0) return true;
    frame.step = &step;
    runHandler<typename PartsOf<Method>::Component, Method>(frame, step, slot, payload,
                                                            typename PartsOf<Method>::Siblings{});
    return frame.flags == 0;
  }
};

/// What `Registry::fuse` keeps of a `Fused`.
struct Fusion {
  struct Part {
    /// Null for a static handler.
    TypeGetter type = nullptr;
    MethodId method;

    [[nodiscard]] bool is(Symbol component, const HandlerInfo& handler) const {
      return handler.method == method && (type == nullptr || type()->name == component);
    }
  };

  Symbol keyword;
  std::vector<Part> parts;
  RunFunction run = nullptr;
  EnterFunction enter = nullptr;
};

}  // namespace rondel::detail
