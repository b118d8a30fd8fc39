
#include <rondel/core/detail/extras.hpp>

#include "format.hpp"
#include "rules/vm/evaluator.hpp"

namespace rondel::detail {
namespace {

using Of = RuleMember::Of;

/// A payload or a component with its defaults, on the stack if it is of ordinary size.
class Temporary {
 public:
  explicit Temporary(const TypePtr& type) : type_(type.get()) {
    if (type_ == nullptr) return;
    if (type_->size > inside_.size() || type_->alignment > alignof(std::max_align_t)) {
      data_ = outside_.emplace(type).data();
    } else {
      type_->lifetime.construct(*type_, inside_.data());
      data_ = inside_.data();
    }
  }
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() {
    if (data_ == inside_.data()) type_->lifetime.destroy(*type_, data_);
  }

  [[nodiscard]] void* data() const { return data_; }

 private:
  const TypeInfo* type_;
  void* data_ = nullptr;
  alignas(std::max_align_t) std::array<std::byte, 256> inside_;
  std::optional<Instance> outside_;
};

}  // namespace

const StorageView* Evaluator::storage(const Instruction& at, Symbol component, std::uint64_t layout) const {
  const StorageView* found = frame_->world->storages.find(layout);
  if (found == nullptr)
    fail(at, formatted("{} has been defined anew since this rule was loaded: load the two together", component.view()));
  return found;
}

void* Evaluator::object(const Instruction& at, const RuleMember& member) const {
  if (member.of != Of::entity) return start(member.of == Of::own ? Base::own : Base::payload);
  const auto owner = get<Handle>(at.a);
  const StorageView& components = *storage(at, member.component, member.layout);
  return frame_->world->alive(owner) && components.has(owner.slot) ? components.address(owner.slot) : nullptr;
}

void Evaluator::load(const Instruction& at) {
  const RuleMember& member = program_->members[at.index];
  if (member.of != Of::extra) return loadMember(member.field, object(at, member), cell(at.result), texts_);
  const Value* given = frame_->extras != nullptr ? frame_->extras->find(member.field.name) : nullptr;
  if (given != nullptr && !given->isNull() && given->kind() != member.field.type->valueKind()) {
    fail(at,
         formatted("event.{} must be {}, not {}", member.field.name.view(), member.field.type->str(), given->str()));
  }
  loadValue(member.field, given != nullptr ? *given : member.field.initial, cell(at.result), texts_);
}

void Evaluator::store(const Instruction& at) {
  const RuleMember& member = program_->members[at.index];
  void* const target = member.of != Of::extra ? object(at, member) : nullptr;
  located(at, [&] {
    if (member.of == Of::extra)
      Event<>(*frame_, frame_->subject).set(member.field.name, valueFor(member, nullptr, cell(at.b), texts_));
    if (target == nullptr) return;
    if (member.owner) {
      limits_.add() = {&member, member.of == Of::entity ? get<Handle>(at.a) : Handle{},
                       member.field.read(target).as<double>()};
    }
    storeMember(member, target, cell(at.b), texts_);
  });
}

Evaluator::~Evaluator() {
  for (const WrittenLimit& written : limits_.all()) {
    const RuleMember& member = *written.member;
    const StorageView* storage = frame_->world->storages.find(member.layout);
    const bool isThere =
        frame_->world->alive(written.entity) && storage != nullptr && storage->has(written.entity.slot);
    void* object = member.of != Of::entity ? start(member.of == Of::own ? Base::own : Base::payload)
                   : isThere               ? storage->address(written.entity.slot)
                                           : nullptr;
    if (object != nullptr && member.field.read(object).as<double>() < written.before)
      keepWithinLimits(*member.owner, object, member.field.name);
  }
}

void Evaluator::fill(const Instruction& at, const RecordLiteral& values, void* object, Payload* extras) {
  located(at, [&] {
    for (const auto& [member, value] : values.items) {
      if (!value) {
        member.field.write(object, values.type->field(member.field.follows).read(object));
      } else if (member.of == Of::extra) {
        extras->set(member.field.name, valueFor(member, nullptr, cell(*value), texts_));
      } else {
        storeMember(member, object, cell(*value), texts_);
      }
    }
    if (values.type) keepWithinLimits(*values.type, object, {});
  });
}

void Evaluator::send(const Instruction& at) {
  const RecordLiteral& values = program_->records[at.index];
  const auto target = get<Handle>(at.a);
  const Temporary payload(values.type);
  BorrowedExtras extras(*frame_->world);
  fill(at, values, payload.data(), &extras.values);
  const PayloadRef sent{payload.data(), values.type ? values.type->tag : nullptr};
  if (at.op == Opcode::dispatch) {
    dispatch(frame_->world, target, values.keyword, sent, &extras.values);
  } else if (frame_->world->alive(target)) {
    enqueue(*frame_->world, target, values.keyword, sent, extras.values.empty() ? nullptr : &extras.values);
  }
}

void Evaluator::attach(const Instruction& at) {
  const RecordLiteral& values = program_->records[at.index];
  const Temporary component(values.type);
  fill(at, values, component.data(), nullptr);
  const std::optional<double> seconds = values.seconds ? std::optional(get<double>(*values.seconds)) : std::nullopt;
  if (seconds && !(*seconds >= 0 && std::isfinite(*seconds)))
    fail(at, formatted("a duration must be finite and not negative, and this is {}", *seconds));
  if (entity(at.a).alive())
    detail::attach(*frame_->world, get<Handle>(at.a), *storage(at, values.type->name, values.type->layout),
                   component.data(), seconds);
}

void Evaluator::act(const Instruction& at) {
  const auto give = [&](auto value) { setCell(cell(at.result), value); };
  const Event<> event(*frame_, frame_->subject);
  World& world = event.world();
  // clang-format off
  switch (at.op) {
    case Opcode::contains: return give(findIn(get<Collection>(at.a), get<Symbol>(at.b)).has_value());
    case Opcode::lookup: return give(findIn(get<Collection>(at.a), get<Symbol>(at.b)).value_or(get<double>(at.result)));
    case Opcode::chance: return give(world.random().chance(get<double>(at.a)));
    case Opcode::alive: return give(entity(at.a).alive());
    case Opcode::has: return give(entity(at.a).hasComponent(program_->members[at.index].component));
    case Opcode::load: return load(at);
    case Opcode::store: return store(at);
    case Opcode::time: return give(world.time());
    case Opcode::stopped: return give(event.stopped());
    case Opcode::spawn: return give(world.spawn(world.prefab(get<Symbol>(at.a))).handle());
    case Opcode::skipUnless: return world.note(formatted("false: {}", program_->conditions[at.b.offset]));
    case Opcode::stop: return event.stopEvent();
    case Opcode::forward: event.forward(get<Handle>(at.a)); return;
    case Opcode::remove: entity(at.a).removeComponent(program_->members[at.index].component); return;
    case Opcode::attach: return attach(at);
    case Opcode::destroy:
      if (entity(at.a) == world.worldEntity()) fail(at, "the world entity cannot be destroyed");
      return entity(at.a).destroy();
    default: return send(at);
  }
  // clang-format on
}

}  // namespace rondel::detail
