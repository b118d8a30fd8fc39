#pragma once

// The commonest instructions. Each is a small function, made for the places where its operands lie, whose last act is
// to call the next. The standard hit as rules takes less than half the time that one switch over them all would.

#include "rules/vm/program.hpp"

namespace rondel::detail::lang {

/// How an instruction reads an `Address`. An `integer` is a member of 32 bits, which it reads as a number.
enum class From : std::uint8_t { cell, constant, member, integer };
/// Where a calculation's result goes: a cell; a double of the payload; or any double, one that another limits, or a
/// 32-bit integer.
enum class Into : std::uint8_t { cell, payload, real, limitedReal, integer };
enum class Calculation : std::uint8_t { copy, add, subtract, multiply, divide, min, max };
/// `isTrue` has one operand.
enum class Comparison : std::uint8_t { less, atMost, sameNumber, sameEntity, sameText, isTrue };

/// A component that is missing reads as this many zero bytes. A member farther in is read by an action.
inline constexpr std::size_t nearBytes = 4096;

bool isInt32(const FieldType& type);

QuickStep calculation(Calculation calculation, From a, From b, Into into);
/// Jumps if the comparison comes out as `jumpsIf`.
QuickStep comparison(Comparison comparison, From a, From b, bool jumpsIf);
/// `into = a`, from a member of that type to a cell, or from a cell to such a member. Null if it takes an action.
QuickStep memberLoad(const FieldType& type);
QuickStep memberStore(const FieldType& type);
/// Points `into` to the component of the entity `a` whose layout is the constant `b`, or to zeros.
QuickStep locating(From a, bool isSelf);

/// `into = a`, from a `Text`. It jumps if that is interned, and so needs no copy.
const Op* loadText(const Op* op, Cell* cells, Frame& frame);
const Op* jump(const Op* op, Cell* cells, Frame& frame);
/// An unoptimised build makes real calls from step to step. This goes back to the machine's loop, and so keeps the
/// stack shallow.
const Op* unwind(const Op* op, Cell* cells, Frame& frame);
const Op* finish(const Op* op, Cell* cells, Frame& frame);

}  // namespace rondel::detail::lang
