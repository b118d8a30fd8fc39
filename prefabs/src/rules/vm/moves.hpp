#pragma once

// The quick way through a rule. Each of the common instructions has a *move*: a small function, made for the places
// where its operands lie, whose last act is a jump to the next. Anything else, and any error, goes to the `Evaluator`.
// The standard hit as rules takes less than half the time that one switch over all instructions would.

#include <cstddef>
#include <cstdint>
#include <rondel/core/detail/compiler.hpp>

namespace rondel::detail {

/// A `Handle` as one word, which g++ leaves in its register.
using HandleBits = std::uint64_t;

struct Move {
  /// Returns null at the end of the rule, or else the move whose instruction the evaluator is to run.
  using Function = const Move* (*)(const Move* move, std::byte* scratch, std::byte* own, std::byte* payload,
                                   HandleBits self);

  Function run = nullptr;
  /// An offset, or the constant itself.
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  /// For a test, `next` is where it leads if it holds.
  const Move* next = nullptr;
  const Move* otherwise = nullptr;
  /// The offset of its result, and what a test leaves there.
  std::uint32_t result = 0;
  bool nextValue = false;
  bool otherValue = false;
  std::uint32_t instruction = 0;
  /// The range of the field that takes the result.
  double min = 0;
  double max = 0;
};

enum class Opcode : std::uint8_t;
enum class Base : std::uint8_t;

/// The move that works out a number and, unless `into` is the scratch cells, stores it in a field. Null if there is
/// none.
Move::Function calculation(Opcode op, Base a, Base b, Base into);
/// The move for a comparison, or for `Opcode::copyFlag`, which tests `a`. Null if there is none. If it `keeps`, it also
/// leaves a flag in its cell.
Move::Function test(Opcode op, Base a, Base b, bool keeps);
/// The move for any other instruction.
Move::Function plainMove(Opcode op);
/// The move that only hands its instruction to the evaluator.
const Move* handOver(const Move* move, std::byte* scratch, std::byte* own, std::byte* payload, HandleBits self);

}  // namespace rondel::detail
