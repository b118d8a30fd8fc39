// A traced world must do exactly what a plain one does, up to its limits and its errors.

#include <rondel/core/detail/inspection.hpp>

#include "support/property.hpp"

using namespace rondel;
using namespace test;

namespace {

struct Silent final : Tracer {
  void record(const TraceEntry& /*entry*/) override {}
};

/// Carries out a program in a world with tight limits. Handlers take the next instructions from the same list.
class Run {
 public:
  Run(const std::vector<Op>& program, bool traced) : program_(&program) {
    if (traced) {
      world_.addTracer(tracer_);
      detail::followWrites(world_, tracer_, [](Handle /*entity*/) {});
    }
    for (int made = 0; made < 3; ++made) spawn();
    while (next_ < program.size()) {
      try {
        step();
      } catch (const Error& error) {
        log.emplace_back(error.what());
      }
      log.push_back(std::to_string(world_.hash()));
    }
  }

  Strings log;

 private:
  void spawn() {
    units_.push_back(world_.spawn(Life{.health = 20}, SpikedArmor{}, HealthRegeneration{}, DestroyOnDeath{}));
  }

  void step() {
    if (next_ == program_->size()) return;
    const Op op = (*program_)[next_++];
    const Entity unit = units_[op[1] % units_.size()];
    constexpr std::array words{"ping", "ping", "unheard", "unknown", "componentAttached", "regeneration", "update"};
    const char* word = words.at(op[2] % words.size());
    const auto goOn = [this, count = op[3] % 4](Event<>& /*event*/) {
      for (int left = count; left > 0; --left) step();
    };
    // clang-format off
    switch (op[0] % 16) {
      case 0: return spawn();
      case 1: return op[3] < 60 ? unit.destroy() : world_.update(0.5);
      case 2: unit.attachComponent(Armor{}, op[3] % 2 == 0 ? std::optional(1.0) : std::nullopt); return;
      case 3: unit.removeComponent<Armor>(); return;
      case 4: unit.dispatchEvent(events::damaged, {.amount = 8, .source = units_[op[3] % units_.size()]}); return;
      case 5: unit.dispatchEvent("unknown", Healing{}); return;
      case 6: unit.dispatchEvent("unknown", Death{}); return;
      case 7: return unit.queueEvent(word);
      case 8: case 9: if (word != std::string_view("unknown")) unit.attachEvent(op[3] < 128 ? "ping" : word, goOn); return;
      case 10: world_.worldEntity().dispatchEvent(events::update, {.dt = 1}); return;
      default: unit.dispatchEvent(word);
    }
    // clang-format on
  }

  Silent tracer_;
  World world_{standardRegistry(), {.maxNesting = 1, .maxEvents = 3}};
  std::vector<Entity> units_;
  const std::vector<Op>* program_;
  std::size_t next_ = 0;
};

}  // namespace

TEST_CASE("traced equals plain") {
  forAllPrograms("traced equals plain",
                 [](const std::vector<Op>& program) { RC_ASSERT(Run(program, true).log == Run(program, false).log); });
}
