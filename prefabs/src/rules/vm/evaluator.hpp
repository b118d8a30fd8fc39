#pragma once

#include <array>
#include <rondel/core.hpp>

#include "rules/vm/members.hpp"

namespace rondel::detail {

/// One run of a program, an instruction at a time.
class Evaluator {
 public:
  Evaluator(const Program& program, Frame& frame, std::byte* own, Cell* scratch);
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  /// However the rule ends, a field above a limit that it lowered comes down to that.
  ~Evaluator();

  /// Runs the instruction with this index. Returns the next one's, or nothing at the end.
  std::optional<std::uint32_t> step(std::uint32_t index);

 private:
  struct WrittenLimit {
    const RuleMember* member = nullptr;
    Handle entity{};
    double before = 0;
  };

  [[nodiscard]] std::byte* start(Base base) const { return bases_[static_cast<std::size_t>(base)]; }
  [[nodiscard]] std::byte* cell(Operand operand) const { return start(operand.base) + operand.offset; }
  template <class T>
  [[nodiscard]] T get(Operand operand) const {
    return cellAs<T>(cell(operand));
  }
  [[nodiscard]] Entity entity(Operand operand) const { return {*frame_->world, get<Handle>(operand)}; }
  [[noreturn]] void fail(const Instruction& at, const std::string& reason) const;
  /// Makes an `Error` of this instruction's own the rule's.
  template <class Work>
  void located(const Instruction& at, Work work) const {
    try {
      work();
    } catch (const Error& error) {
      fail(at, error.what());
    }
  }

  // evaluator.cpp
  [[nodiscard]] double finite(const Instruction& at, double number) const;
  [[noreturn]] RONDEL_COLD void failNotFinite(const Instruction& at) const;
  [[nodiscard]] double rounded(const Instruction& at) const;
  [[nodiscard]] double rolled(const Instruction& at) const;

  // actions.cpp: all that reaches outside the rule.
  void act(const Instruction& at);
  void load(const Instruction& at);
  void store(const Instruction& at);
  void send(const Instruction& at);
  void attach(const Instruction& at);
  void fill(const Instruction& at, const RecordLiteral& values, void* object, Payload* extras);
  [[nodiscard]] const StorageView* storage(const Instruction& at, Symbol component, std::uint64_t layout) const;
  [[nodiscard]] void* object(const Instruction& at, const RuleMember& member) const;

  const Program* program_;
  Frame* frame_;
  std::array<std::byte*, 5> bases_;
  RunStack<WrittenLimit> limits_;
  TextCopies texts_;
};

}  // namespace rondel::detail
