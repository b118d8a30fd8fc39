#include "rules/vm/quick_steps.hpp"

#include <array>
#include <cmath>

#include "rules/vm/explain.hpp"
#include "rules/vm/members.hpp"
#include "rules/vm/text.hpp"

namespace rondel::detail::lang {

namespace {

alignas(8) constexpr std::array<std::byte, nearBytes> missing{};

RONDEL_INLINE std::byte* objectAt(const Address& address, const Cell* cells) {
  return cells[address.cell].as<std::byte*>();
}

template <class T>
RONDEL_INLINE T readAt(const void* bytes) {
  T value;
  std::memcpy(static_cast<void*>(&value), bytes, sizeof(T));
  return value;
}

template <class T, From Where>
RONDEL_INLINE T read(const Address& address, const Cell* cells) {
  if constexpr (Where == From::constant) return readAt<T>(&address);
  if constexpr (Where == From::cell) return cells[address.cell].as<T>();
  if constexpr (Where == From::integer && std::is_same_v<T, double>)
    return readAt<std::int32_t>(objectAt(address, cells) + address.offset);
  return readAt<T>(objectAt(address, cells) + address.offset);
}

RONDEL_INLINE const Op* goTo(const Op* op, Cell* cells, Frame& frame) { return op->run(op, cells, frame); }

template <Calculation How>
RONDEL_INLINE double calculated(double a, double b) {
  if constexpr (How == Calculation::add) return a + b;
  if constexpr (How == Calculation::subtract) return a - b;
  if constexpr (How == Calculation::multiply) return a * b;
  if constexpr (How == Calculation::divide) return a / b;
  return How == Calculation::min ? std::min(a, b) : std::max(a, b);
}

[[noreturn]] RONDEL_COLD void failNotFinite(const Op* op, bool byZero) {
  fail(*op->site, byZero ? "division by zero" : "the result is not a finite number");
}

/// The entity whose component an instruction stores into.
Handle ownerOf(const Op* op, const Cell* cells) {
  return op->site->number != 0 ? cells[op->site->number - 1].entity() : Handle{0, 1};
}

/// Null unless stats must see what the instruction stores.
const StorageView* watchedStorage(const Op* op, const Cell* cells, const WorldView& world) {
  if (!world.watches || op->site == nullptr || (!world.keepsGrid && !world.watched->has(ownerOf(op, cells).slot)))
    return nullptr;
  return watchedStorage(op->site->assignment->get<Member>(), ownerOf(op, cells), objectAt(op->into, cells), world);
}

double calculated(Calculation how, double a, double b) {
  if (how == Calculation::add || how == Calculation::subtract) return how == Calculation::add ? a + b : a - b;
  return how == Calculation::multiply ? a * b : a / b;
}

/// For a number that the field cannot take as it is, or that stats must see. `b` is the second operand.
RONDEL_NOINLINE const Op* assignWithCare(const Op* op, Cell* cells, Frame& frame, double number, double b) {
  WorldView& world = *frame.world;
  if (const StorageView* storage = watchedStorage(op, cells, world)) {
    const Handle owner = ownerOf(op, cells);
    const bool takesBase = op->jump != 0 && !op->site->assignment->get<Member>().movesValue;
    if (const std::optional<double> base = takesBase ? baseAt(world, owner, *storage, op->into.offset) : std::nullopt)
      number = calculated(static_cast<Calculation>(op->jump), *base, b);
    assignWatched(*op->site->assignment, owner, *storage, number, world);
  } else if (std::byte* object = objectAt(op->into, cells); object != missing.data()) {
    assignNumber(*op->site->assignment, object, number, world);
  }
  return goTo(op + 1, cells, frame);
}

template <class Stored>
RONDEL_INLINE const Op* storeNumber(const Op* op, Cell* cells, Frame& frame, double number) {
  *reinterpret_cast<Stored*>(objectAt(op->into, cells) + op->into.offset) = static_cast<Stored>(number);
  return goTo(op + 1, cells, frame);
}

/// For a number that fits, in a world that has stats.
template <class Stored>
RONDEL_NOINLINE const Op* storeUnlessWatched(const Op* op, Cell* cells, Frame& frame, double number, double b) {
  if (watchedStorage(op, cells, *frame.world) != nullptr) return assignWithCare(op, cells, frame, number, b);
  return storeNumber<Stored>(op, cells, frame, number);
}

template <Calculation How, From A, From B, Into To>
const Op* calculate(const Op* op, Cell* cells, Frame& frame) {
  if constexpr (How == Calculation::copy && To == Into::cell) {
    cells[op->into.cell] = read<Cell, A>(op->a, cells);
    return goTo(op + 1, cells, frame);
  }
  constexpr bool mayOverflow = How >= Calculation::add && How <= Calculation::divide;
  const double b = How != Calculation::copy ? read<double, B>(op->b, cells) : 0;
  double number = read<double, A>(op->a, cells);
  if constexpr (How != Calculation::copy) number = calculated<How>(number, b);

  std::byte* object = To != Into::cell ? objectAt(op->into, cells) : nullptr;
  bool fits =
      To != Into::cell && number >= op->min && number <= op->max && (To == Into::payload || object != missing.data());
  if constexpr (To == Into::limitedReal) fits = fits && number <= readAt<double>(object + op->limit);
  if constexpr (To == Into::integer) fits = fits && static_cast<std::int32_t>(number) == number;
  if (fits) [[likely]] {
    using Stored = std::conditional_t<To == Into::integer, std::int32_t, double>;
    if (To != Into::payload && frame.world->watches) [[unlikely]] {
      return storeUnlessWatched<Stored>(op, cells, frame, number, b);
    }
    return storeNumber<Stored>(op, cells, frame, number);
  }
  if (mayOverflow && !std::isfinite(number)) failNotFinite(op, How == Calculation::divide && b == 0);
  if constexpr (To != Into::cell) return assignWithCare(op, cells, frame, number, b);
  cells[op->into.cell] = Cell::of(number);
  return goTo(op + 1, cells, frame);
}

template <Comparison How, From A, From B, bool JumpsIf>
const Op* compare(const Op* op, Cell* cells, Frame& frame) {
  using enum Comparison;
  using T = std::conditional_t<How == sameEntity, Handle, std::conditional_t<How == sameText, Symbol, double>>;
  bool holds = false;
  if constexpr (How == isTrue) {
    holds = read<bool, A>(op->a, cells);
  } else if constexpr (How == less || How == atMost) {
    const T a = read<T, A>(op->a, cells);
    const T b = read<T, B>(op->b, cells);
    holds = How == less ? a < b : a <= b;
  } else {
    holds = read<T, A>(op->a, cells) == read<T, B>(op->b, cells);
  }
  if (holds == JumpsIf) return goTo(op + op->jump, cells, frame);
  return goTo(op + 1, cells, frame);
}

template <class Stored, class Held = double>
const Op* loadAs(const Op* op, Cell* cells, Frame& frame) {
  cells[op->into.cell] = Cell::of(static_cast<Held>(read<Stored, From::member>(op->a, cells)));
  return goTo(op + 1, cells, frame);
}

template <class T>
const Op* storeAs(const Op* op, Cell* cells, Frame& frame) {
  std::byte* object = objectAt(op->into, cells);
  const auto store = [&] { *reinterpret_cast<T*>(object + op->into.offset) = cells[op->a.cell].as<T>(); };
  if (const StorageView* storage = watchedStorage(op, cells, *frame.world)) {
    writeField(*frame.world, ownerOf(op, cells), *storage, op->into.offset, std::cref(store));
  } else if (object != missing.data()) {
    store();
  }
  return goTo(op + 1, cells, frame);
}

/// For a modifier, it notes the field that has just been located, and brings it up to date. A rule may go on to write
/// it.
RONDEL_NOINLINE const Op* noteLocated(const Op* op, Cell* cells, Frame& frame, Handle entity,
                                      const StorageView& storage) {
  if (frame.world->tracksReads) {
    readsField(*frame.world, entity, storage, op->site->get<Member>().offset);
  } else {
    if (frame.world->alive(entity)) willWrite(*frame.world, entity.slot);
    noteRead(*frame.world, entity, op->site->get<Member>().component, op->site->get<Member>().offset);
  }
  return goTo(op + 1, cells, frame);
}

template <From A>
RONDEL_NOINLINE const Op* locate(const Op* op, Cell* cells, Frame& frame) {
  const StorageView* storage = frame.world->storages.find(read<std::uint64_t, From::constant>(op->b, cells));
  if (storage == nullptr) failRedefined(*op->site, op->site->get<Member>().component);
  const auto entity = read<Handle, A>(op->a, cells);
  const bool isThere = storage->has(entity.slot) && frame.world->handleAt(entity.slot) == entity;
  cells[op->into.cell] = Cell::of<const std::byte*>(isThere ? storage->address(entity.slot) : missing.data());
  if (frame.world->tracksReads || frame.world->announcesWrites) [[unlikely]] {
    return noteLocated(op, cells, frame, entity, *storage);
  }
  return goTo(op + 1, cells, frame);
}

/// The holder's slot is not used again while a dispatch runs, so its handle needs no test.
const Op* locateSibling(const Op* op, Cell* cells, Frame& frame) {
  const StorageView* storage =
      frame.world->storages.findAtFirstPlace(read<std::uint64_t, From::constant>(op->b, cells));
  const std::uint32_t slot = frame.holder.slot;
  if (storage == nullptr || !storage->has(slot)) [[unlikely]] {
    return locate<From::cell>(op, cells, frame);
  }
  cells[op->into.cell] = Cell::of(storage->address(slot));
  return goTo(op + 1, cells, frame);
}

/// Calls `make<Value>()` for whichever of `Values` equals `value`.
template <auto... Values, class T, class Make>
QuickStep choose(T value, Make make) {
  QuickStep chosen = nullptr;
  ((chosen = value == Values ? make.template operator()<Values>() : chosen), ...);
  return chosen;
}

template <class Make>
QuickStep chooseFrom(From from, Make make) {
  return choose<From::cell, From::constant, From::member>(from, make);
}

/// Chooses the step for where an operand lies that is a number.
template <class Make>
QuickStep chooseFromNumber(From from, Make make) {
  return choose<From::cell, From::constant, From::member, From::integer>(from, make);
}

bool isInteger(const FieldType& type, std::int64_t lowest, std::uint64_t highest) {
  return type.kind == FieldType::Kind::integer && type.lowest == lowest && type.highest == highest;
}

}  // namespace

bool isInt32(const FieldType& type) { return isInteger(type, INT32_MIN, INT32_MAX); }

QuickStep calculation(Calculation calculation, From a, From b, Into into) {
  using enum Calculation;
  return choose<copy, add, subtract, multiply, divide, min, max>(calculation, [=]<Calculation How> {
    return chooseFromNumber(a, [=]<From A> {
      return chooseFromNumber(b, [=]<From B> {
        return choose<Into::cell, Into::payload, Into::real, Into::limitedReal, Into::integer>(
            into, []<Into To> { return &calculate<How, A, (How == Calculation::copy ? A : B), To>; });
      });
    });
  });
}

QuickStep comparison(Comparison comparison, From a, From b, bool jumpsIf) {
  using enum Comparison;
  return choose<less, atMost, sameNumber, sameEntity, sameText, isTrue>(comparison, [=]<Comparison How> {
    return chooseFromNumber(a, [=]<From A> {
      return chooseFromNumber(b, [=]<From B> {
        constexpr From second = How == Comparison::isTrue ? A : B;
        return jumpsIf ? &compare<How, A, second, true> : &compare<How, A, second, false>;
      });
    });
  });
}

QuickStep memberLoad(const FieldType& type) {
  if (type.shared) return nullptr;
  if (type.kind == FieldType::Kind::float64) return loadAs<double>;
  if (type.kind == FieldType::Kind::float32) return loadAs<float>;
  if (type.kind == FieldType::Kind::boolean) return loadAs<bool, bool>;
  if (type.kind == FieldType::Kind::symbol) return loadAs<Symbol, Symbol>;
  if (type.kind == FieldType::Kind::entity) return loadAs<Handle, Handle>;
  if (isInt32(type)) return loadAs<std::int32_t>;
  if (isInteger(type, INT64_MIN, INT64_MAX)) return loadAs<std::int64_t>;
  if (isInteger(type, INT16_MIN, INT16_MAX)) return loadAs<std::int16_t>;
  if (isInteger(type, 0, UINT8_MAX)) return loadAs<std::uint8_t>;
  return isInteger(type, 0, UINT32_MAX) ? loadAs<std::uint32_t> : nullptr;
}

QuickStep memberStore(const FieldType& type) {
  if (type.shared) return nullptr;
  if (type.kind == FieldType::Kind::boolean) return storeAs<bool>;
  return type.kind == FieldType::Kind::entity ? storeAs<Handle> : nullptr;
}

QuickStep locating(From a, bool isSelf) {
  return isSelf ? &locateSibling : chooseFrom(a, []<From A> { return &locate<A>; });
}

const Op* loadText(const Op* op, Cell* cells, Frame& frame) {
  const auto* text = reinterpret_cast<const Text*>(objectAt(op->a, cells) + op->a.offset);
  cells[op->into.cell] = Cell::of(text->symbol);
  return goTo(op + (text->owner ? 1 : op->jump), cells, frame);
}

const Op* jump(const Op* op, Cell* cells, Frame& frame) { return goTo(op + op->jump, cells, frame); }

const Op* unwind(const Op* op, Cell* /*cells*/, Frame& /*frame*/) { return op + 1; }

const Op* finish(const Op* /*op*/, Cell* /*cells*/, Frame& /*frame*/) { return nullptr; }

}  // namespace rondel::detail::lang
