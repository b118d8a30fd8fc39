#pragma once

#include <rondel/core/detail/steps.hpp>
#include <utility>
#include <vector>

namespace rondel::detail {

/// What `Registry::fuse` keeps of a `Fused`.
struct Fusion {
  struct Subset {
    /// A bit for each part.
    Mask parts = 0;
    EnterFunction enter = nullptr;
  };
  struct Part {
    /// Null for a static handler, which is known by its `methodTag`. Any other is known by its index among its type's
    /// handlers, as that is the same in every shared library.
    TypeGetter type = nullptr;
    const void* method = nullptr;
    std::size_t index = 0;

    [[nodiscard]] bool is(const TypeInfo& owner, const HandlerInfo& handler) const;
  };

  Symbol keyword;
  std::vector<Part> parts;
  /// For any chain: they test a bit for each part, and call unfused handlers between them.
  EnterFunction enter = nullptr;
  RunFunction run = nullptr;
  /// For the chains of just some parts: first all of them, and in a small fusion every other subset. Tests whose
  /// answers vary would be guessed wrong more often than one call.
  std::vector<Subset> subsets{};
};

/// Past the last if the type does not declare that method for the keyword.
std::size_t indexOfHandler(const TypeInfo& type, Name keyword, const void* method);

/// As `resume`, for a chain of just these parts of a fusion. With it, their code needs to keep no bits at hand.
void resumeSubset(Frame& frame, Mask subset);

/// Runners with these handlers inlined.
template <auto... Methods>
class Fused {
 public:
  static Fusion describe(Name keyword) {
    constexpr std::size_t subsets = sizeof...(Methods) <= 4 ? whole : 1;
    Fusion fusion{keyword, {partFor<Methods>(keyword)...}, &enter<Any>, &run};
    [&]<Mask... Index>(std::integer_sequence<Mask, Index...>) {
      fusion.subsets = {{whole - Index, &enter<Exactly<whole - Index>>}...};
    }(std::make_integer_sequence<Mask, subsets>{});
    return fusion;
  }

 private:
  static constexpr Mask whole = sizeof...(Methods) < 64 ? (Mask{1} << sizeof...(Methods)) - 1 : fullPage;

  template <auto Method, class T = typename PartsOf<Method>::Component>
  static Fusion::Part partFor(Name keyword) {
    if constexpr (std::is_void_v<T>) {
      return {nullptr, &methodTag<Method>};
    } else {
      // `typeOf` may come from another shared library, and so have other tags than a description that is made here.
      return {&typeOf<T>, nullptr, indexOfHandler(*Spec<T>::build(), keyword, &methodTag<Method>)};
    }
  }

  /// Returns whether the chain may go straight on.
  template <auto Method, class T = typename PartsOf<Method>::Component>
  RONDEL_INLINE static bool runOne(Frame& frame, const FusedStep& step) {
    T* component = nullptr;
    // From the cache, as its address is then known without the entity's bits, and the two are fetched at once.
    if constexpr (!std::is_void_v<T>)
      component = &frame.world->storageCache.first(cacheHash<T>).value.template at<T>(frame.subject.slot);
    frame.step = &step;
    runHandler<T, Method>(component, frame.payload, frame, typename PartsOf<Method>::Siblings{});
    return frame.flags == 0;
  }

  template <Mask Subset>
  struct Exactly {
    RONDEL_INLINE static Mask run(Frame& frame, const StepTable& table, Mask /*due*/) {
      const FusedStep* steps = table.fused;
      std::size_t next = 0;
      const auto lacksNext = [&]() RONDEL_INLINE_LAMBDA { return next++ < 64 && (Subset >> (next - 1) & 1U) == 0; };
      if (!((lacksNext() || runOne<Methods>(frame, steps[next - 1])) && ...)) [[unlikely]] {
        resumeSubset(frame, Subset);
      }
      return 0;
    }
  };

  struct Any {
    RONDEL_INLINE static Mask run(Frame& frame, const StepTable& table, Mask due) {
      const FusedStep* next = table.fused;
      if (!(reach<Methods>(frame, table, *next++, due) && ...)) [[unlikely]] {
        return due;
      }
      if ((due & next->unfused) == 0) [[likely]] {
        return 0;
      }
      return runPlainly(frame, table, due & next->unfused);
    }

    /// Runs what is due up to this step and with it. If the chain may not go straight on, it leaves the rest in `due`.
    template <auto Method>
    RONDEL_INLINE static bool reach(Frame& frame, const StepTable& table, const FusedStep& step, Mask& due) {
      if (const Mask unfused = due & step.unfused) {
        Mask left = 0;
        if (step.onlyUnfused != nullptr) {
          runHandlerStep(frame, *step.onlyUnfused, frame.subject.slot, frame.payload);
        } else {
          left = runPlainly(frame, table, unfused);
        }
        if (frame.flags != 0) [[unlikely]] {
          due = left | (due & (step.bit | step.later));
          return false;
        }
      }
      if ((due & step.bit) == 0) [[unlikely]] {
        return true;
      }
      if (runOne<Method>(frame, step)) [[likely]] {
        return true;
      }
      due &= step.later;
      return false;
    }
  };

  RONDEL_NOINLINE static Mask runAny(Frame& frame, const StepTable& table, Mask due) {
    return runPart<Any>(frame, table, due);
  }
  RONDEL_FLATTEN static Mask run(Frame& frame, const StepTable& table, Mask due) {
    if (due != table.whole) [[unlikely]] {
      return runAny(frame, table, due);
    }
    return runPart<Exactly<whole>>(frame, table, due);
  }
};

}  // namespace rondel::detail
