// Rollback, with inputs that are plain bytes.

#include <rondel/rollback.hpp>

#include "format.hpp"
#include "online.hpp"
#include "saves.hpp"
#include "turnover.hpp"

namespace rondel::c {
namespace {

constexpr std::size_t largestInput = 65'536;

/// An input is kept without the zeros at its end, so that one of all zeros is the default that a first guess takes.
struct HeldMatch {
  static constexpr const char* kind = "match";

  HeldMatch(HeldWorld& world, const RondelMatchOptions& given, HostContext owned)
      : held(&world),
        options(given),
        context(std::move(owned)),
        match(world.world, [this](World&, std::span<const std::string> inputs) { step(inputs); }, rulesOf(given)) {
    match.onTurnover([this](const Turnover& turnover) { tellTurnover(*held, turnover); });
  }

  static RollbackOptions rulesOf(const RondelMatchOptions& given) {
    const RollbackOptions usual;
    return {.players = given.players != 0 ? given.players : usual.players,
            .window = given.waits         ? 0
                      : given.window != 0 ? given.window
                                          : usual.window,
            .history = given.history != 0 ? given.history : usual.history,
            .selfCheck = given.selfCheck};
  }

  void step(std::span<const std::string> inputs) {
    joinedInputs.assign((inputs.size() * options.inputSize + sizeof(std::max_align_t) - 1) / sizeof(std::max_align_t),
                        {});
    auto* bytes = reinterpret_cast<char*>(joinedInputs.data());
    for (std::size_t player = 0; player < inputs.size(); ++player) {
      char* own = bytes + player * options.inputSize;
      std::fill(std::ranges::copy(inputs[player], own).out, own + options.inputSize, '\0');
    }
    const HeldWorld::Callback callback(*held);
    callback.check(options.step(&held->id, bytes, context.get()));
  }

  HeldWorld* held;
  RondelMatchOptions options;
  HostContext context;
  /// Of this type, so that they are aligned for any struct.
  std::vector<std::max_align_t> joinedInputs;
  Rollback<std::string> match;
};

}  // namespace
}  // namespace rondel::c

using namespace rondel;
using namespace rondel::c;

bool rondelCreateMatch(RondelWorld world, const RondelMatchOptions* options, RondelMatch* match) {
  const RondelMatchOptions given = orDefaults(options);
  HostContext context(given.context, given.release);
  return inWorld(__func__, world, [&](HeldWorld& held) {
    required(match, "match");
    required(required(options, "options")->step, "step");
    held.requireIdle();
    if (given.inputSize == 0 || given.inputSize > largestInput)
      throw Error(formatted("an input must have from 1 to {} bytes, not {}", largestInput, given.inputSize));
    match->id = addDependent(std::make_unique<HeldMatch>(held, given, std::move(context)));
  });
}

bool rondelFreeMatch(RondelMatch match) { return freeDependent<HeldMatch>(__func__, match.id); }

bool rondelGiveInput(RondelMatch match, int32_t player, int32_t frame, const void* input, size_t size) {
  return onDependent<HeldMatch>(__func__, match.id, [&](HeldMatch& own) {
    if (size != own.options.inputSize)
      throw Error(formatted("this match's inputs have {} bytes, not {}", own.options.inputSize, size));
    const std::string_view bytes(static_cast<const char*>(required(input, "input")), size);
    own.match.give(player, frame, std::string(bytes.substr(0, bytes.find_last_not_of('\0') + 1)));
  });
}

bool rondelCatchUp(RondelMatch match) {
  return onDependent<HeldMatch>(__func__, match.id, [](HeldMatch& own) { own.match.catchUp(); });
}

bool rondelAdvanceMatch(RondelMatch match, bool* played) {
  return onDependent<HeldMatch>(__func__, match.id, [&](HeldMatch& own) {
    const bool hasPlayed = own.match.advance();
    if (played != nullptr) *played = hasPlayed;
  });
}

bool rondelProgress(RondelMatch match, RondelProgress* progress) {
  return onDependent<HeldMatch>(__func__, match.id, [&](const HeldMatch& own) {
    *required(progress, "progress") = {own.match.frame(), own.match.confirmed()};
  });
}

bool rondelFrameHash(RondelMatch match, int32_t frame, uint64_t* hash) {
  return onDependent<HeldMatch>(__func__, match.id,
                                [&](const HeldMatch& own) { *required(hash, "hash") = own.match.hash(frame); });
}

bool rondelFrameSnapshot(RondelMatch match, int32_t frame, RondelSnapshot* snapshot) {
  return onDependent<HeldMatch>(__func__, match.id, [&](const HeldMatch& own) {
    fillSnapshot(snapshot, [&](Snapshot& state) { state = own.match.snapshot(frame); });
  });
}

bool rondelMatchCue(RondelMatch match, const RondelCueSpec* cue) {
  return addCue<HeldMatch>(__func__, match.id, cue, [cue](HeldMatch& own, std::string_view keyword, auto function) {
    own.match.cue(keyword, std::move(function), {.waits = cue->waits});
  });
}
