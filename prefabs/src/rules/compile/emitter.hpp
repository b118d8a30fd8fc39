#pragma once

#include <algorithm>
#include <functional>

#include "rules/compile/tree.hpp"
#include "text/report.hpp"

namespace rondel::detail::lang {

/// Writes a program's plain and traced instructions. Returns false, and reports it, if they need too many cells.
/// `whole` is the site of what belongs to no statement.
bool emit(const Routine& routine, Program& program, const Site& whole, Report& report);

/// Writes one of the two. An expression leaves its value where that lies already, or else in the first cell that was
/// free, and frees the cells above.
class Emitter {
 public:
  struct TooManyCells {
    Place place;
  };

  Emitter(const Routine& routine, Program& program, const Site& whole, bool traces);

  std::vector<Op> instructions();

 private:
  /// Any more are found anew at each use.
  static constexpr std::size_t mostSiblings = 12;

  struct Operand {
    From from = From::cell;
    Address address{};
    /// For a member.
    const FieldType* type = nullptr;
  };
  /// Bits for the `Routine::siblings` whose cells point to them.
  using Located = std::uint32_t;
  struct Label {
    std::vector<std::size_t> jumps{};
    Located located = ~Located{0};
  };
  /// Where `break` and `continue` go.
  struct OpenLoop {
    Label* exit = nullptr;
    Label* next = nullptr;
  };
  /// The last instruction, if it is a calculation whose result could as well go elsewhere.
  struct Redirectable {
    Calculation how = Calculation::copy;
    From a = From::cell;
    From b = From::cell;
  };
  using WordingPtr = std::shared_ptr<Wording>;

  // emitter.cpp: instructions, cells and statements.
  Op& add(Op op);
  std::uint32_t takeCell();
  Site& siteLike(const Site& site, Action action);
  void perform(const Site& site, std::uint32_t first, std::uint32_t count, std::uint32_t into);
  void jumpTo(Label& label, Op op);
  void land(Label& label);
  /// The loop's list must be in the last cell taken. A `while` has no item, and nothing in that cell.
  template <class Body>
  void loop(const Site& site, const Local* item, bool changes, bool freesEachTurn, Body body);
  void block(const std::vector<CheckedStatement>& statements);
  void statement(const CheckedStatement& statement);
  void branch(const CheckedStatement& statement);
  void giveBack(std::uint32_t result);
  void setField(const CheckedStatement& statement, const Node& node);
  void setByAction(const CheckedStatement& statement, const Node& node);
  Op& setNumber(const Member& member, Into into, Address field, Operand value);
  /// Calls `outcome(node)` for each of a choice's values, in its own branch.
  void choose(const Node& choice, const std::function<void(const Node&)>& outcome);

  // emit_expressions.cpp
  Operand value(const Node& node);
  /// Into the first free cell, which it takes.
  std::uint32_t push(const Node& node);
  Operand start(const Node& node);
  Operand apply(const Node& node, Operand first, std::uint32_t cell);
  void copy(Operand value, std::uint32_t cell);
  /// Copies it into `cell`, which is then the last in use.
  Operand settle(Operand value, std::uint32_t cell);
  /// The second operand, after seeing to it that working that out leaves the first as it is.
  Operand secondOf(const Node& node, Operand& first, std::uint32_t cell);
  /// The cell that points to a field's component.
  std::uint32_t objectOf(const Node& field, Operand owner, std::uint32_t cell);
  void test(const Node& node, bool jumpsIf, Label& label);
  void compare(const Node& node, Operand first, std::uint32_t cell, bool jumpsIf, Label& label);
  /// True, unless the code so far has jumped to the label.
  Operand flagUnless(Label& label, std::uint32_t cell);
  void comprehension(const Node& node);

  // emit_explanations.cpp
  /// Each node is entered before its parts, and left with its value. `enter` returns the wording around it.
  WordingPtr enter(const Node& node);
  /// Comes before each further operand of &&, as only the one that is false is to blame for a failed `check` step.
  void beginOperand();
  Operand leave(const Node& node, WordingPtr outer, Operand value, std::uint32_t cell);
  /// Explains a call before it runs, so that its line comes before those of all that it sets off.
  void explainEarly(const Node& node);

  const Routine* routine_;
  Program* program_;
  const Site* whole_;
  bool traces_;
  std::vector<Op> ops_;
  std::optional<Redirectable> last_;
  /// The field that the next quick store both reads and writes, if any.
  const Node* combined_ = nullptr;
  Place place_;

  std::uint32_t firstSibling_ = 0;
  std::uint32_t free_ = 0;
  std::size_t cells_ = 0;
  Located located_ = 0;
  std::vector<OpenLoop> loops_;
  /// Where a `return` with no value goes.
  Label end_;

  /// The wording that takes the values of parts now, if any.
  WordingPtr wording_;
  /// Inside a comprehension, only dice are explained.
  int comprehensions_ = 0;
};

template <class Body>
void Emitter::loop(const Site& site, const Local* item, bool changes, bool freesEachTurn, Body body) {
  const std::uint32_t list = free_ - 1;
  while (free_ <= list + loopItem) takeCell();
  if (item != nullptr) item->cell = list + loopItem;
  copy({From::constant}, list + loopIndex);
  if (changes) located_ = 0;
  Label exit;
  jumpTo(exit, {.run = handOver, .a = {list}, .b = {freesEachTurn ? 1U : 0U}, .site = &site});
  const std::size_t top = ops_.size() - 1;
  Label next;
  loops_.push_back({&exit, &next});
  body();
  loops_.pop_back();
  land(next);
  Op& back = add({jump});
  back.jump = -static_cast<std::int32_t>(ops_.size() - 1 - top);
  land(exit);
  free_ = list;
}

/// Whether quick steps can reach it from a pointer to its component.
inline bool isNear(const Member& member) {
  return member.of != Member::Of::extra && member.hops.empty() && !member.type->shared &&
         member.offset + std::max(sizeof(Cell), member.type->size) <= nearBytes;
}

}  // namespace rondel::detail::lang
