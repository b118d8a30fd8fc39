#include "rules/vm/moves.hpp"

#include "rules/vm/members.hpp"

namespace rondel::detail {
namespace {

/// What a move is called with.
struct Places {
  std::byte* scratch;
  std::byte* own;
  std::byte* payload;
  HandleBits self;

  template <Base Where>
  [[nodiscard]] RONDEL_INLINE std::byte* at(std::uint64_t offset) const {
    return (Where == Base::scratch ? scratch : Where == Base::own ? own : payload) + offset;
  }
  template <class T, Base Where>
  [[nodiscard]] RONDEL_INLINE T read(const std::uint64_t& operand) const {
    return cellAs<T>(Where == Base::constants ? reinterpret_cast<const std::byte*>(&operand) : at<Where>(operand));
  }
  RONDEL_INLINE const Move* goTo(const Move* next) const { return next->run(next, scratch, own, payload, self); }
};

template <Opcode Op, Base A, Base B, Base Into>
const Move* calculate(const Move* move, std::byte* scratch, std::byte* own, std::byte* payload, HandleBits self) {
  const Places places{scratch, own, payload, self};
  double number = places.read<double, A>(move->a);
  if constexpr (Op != Opcode::copy) number = calculated(Op, number, places.read<double, B>(move->b));

  if constexpr (Into == Base::scratch) {
    if (Op != Opcode::copy && Op != Opcode::min && Op != Opcode::max && !std::isfinite(number)) return move;
  } else if (!(number >= move->min && number <= move->max)) [[unlikely]] {
    if (!std::isfinite(number)) return move;
    number = number < move->min ? move->min : move->max;
  }
  setCell(places.at<Into>(move->result), number);
  return places.goTo(move->next);
}

template <Opcode Op, Base A, Base B, bool Keeps>
const Move* decide(const Move* move, std::byte* scratch, std::byte* own, std::byte* payload, HandleBits self) {
  const Places places{scratch, own, payload, self};
  bool holds = false;
  if constexpr (Op == Opcode::copyFlag) {
    holds = places.read<bool, A>(move->a);
  } else if constexpr (Op == Opcode::sameEntity) {
    holds = places.read<Handle, A>(move->a) == places.read<Handle, B>(move->b);
  } else {
    holds = compared(Op, places.read<double, A>(move->a), places.read<double, B>(move->b));
  }
  if (holds) {
    if constexpr (Keeps) setCell(scratch + move->result, move->nextValue);
    return places.goTo(move->next);
  }
  if constexpr (Keeps) setCell(scratch + move->result, move->otherValue);
  return places.goTo(move->otherwise);
}

const Move* giveSelf(const Move* move, std::byte* scratch, std::byte* own, std::byte* payload, HandleBits self) {
  setCell(scratch + move->result, self);
  return Places{scratch, own, payload, self}.goTo(move->next);
}

const Move* finish(const Move* /*move*/, std::byte* /*scratch*/, std::byte* /*own*/, std::byte* /*payload*/,
                   HandleBits /*self*/) {
  return nullptr;
}

/// Calls `make<Value>()` for whichever of `Values` equals `value`, or gives null.
template <auto... Values, class T, class Make>
Move::Function choose(T value, Make make) {
  Move::Function chosen = nullptr;
  ((chosen = value == Values ? make.template operator()<Values>() : chosen), ...);
  return chosen;
}

template <class Make>
Move::Function chooseBase(Base base, Make make) {
  return choose<Base::scratch, Base::constants, Base::own, Base::payload>(base == Base::none ? Base::scratch : base,
                                                                          make);
}

}  // namespace

Move::Function calculation(Opcode op, Base a, Base b, Base into) {
  using enum Opcode;
  return choose<copy, add, subtract, multiply, divide, min, max>(op, [=]<Opcode Op> {
    return chooseBase(a, [=]<Base A> {
      return chooseBase(b, [=]<Base B> {
        return choose<Base::scratch, Base::own, Base::payload>(
            into, []<Base Into> { return &calculate < Op, A, Op == Opcode::copy ? A : B, Into > ; });
      });
    });
  });
}

Move::Function test(Opcode op, Base a, Base b, bool keeps) {
  using enum Opcode;
  return choose<copyFlag, less, atMost, sameNumber, sameEntity>(op, [=]<Opcode Op> {
    return chooseBase(a, [=]<Base A> {
      return chooseBase(b, [=]<Base B> {
        constexpr Base second = Op == Opcode::copyFlag ? A : B;
        return keeps ? &decide<Op, A, second, true> : &decide<Op, A, second, false>;
      });
    });
  });
}

Move::Function plainMove(Opcode op) {
  if (op == Opcode::self) return giveSelf;
  return op == Opcode::end ? finish : handOver;
}

const Move* handOver(const Move* move, std::byte* /*scratch*/, std::byte* /*own*/, std::byte* /*payload*/,
                     HandleBits /*self*/) {
  return move;
}

}  // namespace rondel::detail
