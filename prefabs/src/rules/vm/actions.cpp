#include "rules/vm/actions.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/extras.hpp>

#include "format.hpp"
#include "rules/vm/convert.hpp"
#include "rules/vm/explain.hpp"

namespace rondel::detail::lang {

namespace {

/// Payloads or components with their defaults, in the arena.
class Temporaries {
 public:
  Temporaries(std::span<const Filling> fillings, Arena& arena)
      : fillings_(fillings), objects_(arena.take(fillings.size())), arena_(&arena) {}
  Temporaries(const Temporaries&) = delete;
  Temporaries& operator=(const Temporaries&) = delete;
  ~Temporaries() {
    for (std::size_t index = 0; index < made_; ++index) {
      if (const TypePtr& type = fillings_[index].type) type->lifetime.destroy(*type, objects_[index].as<void*>());
    }
  }

  /// The object for the next filling, or null if that has no type.
  void* next() {
    void* object = nullptr;
    if (const TypePtr& type = fillings_[made_].type) {
      std::size_t room = type->size + type->alignment;
      object = arena_->take(room / sizeof(Cell) + 1);
      type->lifetime.construct(*type, std::align(type->alignment, type->size, object, room));
    }
    objects_[made_++] = Cell::of(object);
    return object;
  }

 private:
  std::span<const Filling> fillings_;
  Cell* objects_;
  Arena* arena_;
  std::size_t made_ = 0;
};

/// A field or an extra value, as it stands.
Value valueNamed(const Filling& filling, const void* object, const Payload* extras, Symbol name) {
  if (const Field* field = filling.type ? filling.type->findField(name) : nullptr) return field->read(object);
  const Value* given = extras->find(name);
  return given != nullptr ? *given : std::ranges::find(filling.extras, name, &Field::name)->initial;
}

/// `base` is a prefab's component that the object started as. A field in which that has a value of its own keeps it.
void fill(const Filling& filling, void* object, Payload* extras, const Call& call, const Instance* base = nullptr) {
  const auto number = [&](Symbol name) { return valueNamed(filling, object, extras, name).as<double>(); };
  for (const auto& [member, argument] : filling.items) {
    const Field& field = member.field;
    if (!argument && base != nullptr && base->get(field.name) != base->get(field.follows)) continue;
    const Cell value = argument ? call[*argument] : Cell::of(number(field.follows));
    if (member.of != Member::Of::extra) {
      assignFresh(member, object, value, call);
    } else {
      const std::optional<double> limit = field.atMost.empty() ? std::nullopt : std::optional(number(field.atMost));
      extras->set(field.name, extraFor(member, value, limit, call));
    }
  }
  if (filling.hasLimits) keepWithinLimits(*filling.type, object, {});
}

Cell resultOf(const Filling& filling, const void* payload, const Payload& extras, Outcome outcome, const Call& call) {
  const std::vector<Type::Column>& columns = known(call.site.type).columns;
  const Cell result = call.arena().row(columns.size());
  std::size_t index = 0;
  for (const Field& field : filling.type ? std::span<const Field>(filling.type->fields) : std::span<const Field>())
    result.items()[index++] =
        load(field, *field.type, static_cast<const std::byte*>(payload) + field.offset, call.arena());
  for (const Field& extra : filling.extras) {
    const Value* given = extras.find(extra.name);
    result.items()[index] =
        fromExtra(extra, given != nullptr ? *given : extra.initial, known(columns[index].type), call.arena());
    ++index;
  }
  result.items()[index] = Cell::of(outcome.stopped());
  result.items()[index + 1] = Cell::of(Symbol(outcome.stoppedBy()));
  return result;
}

Cell send(const Call& call, bool queues) {
  const auto& filling = call.site.get<Filling>();
  if (!queues) followLimits(call.scratch, call.view());
  Temporaries temporary({&filling, 1}, call.arena());
  void* payload = temporary.next();
  BorrowedExtras extras(call.view());
  fill(filling, payload, &extras.values, call);
  const PayloadRef sent{payload, filling.type ? filling.type->tag : nullptr};
  Outcome outcome;
  if (!call.entity(0).alive()) {
    if (call.view().explainers != 0)
      say(call.view(), {formatted("{} reaches nobody: its target is {}", filling.keyword.view(),
                                  call[0].entity() ? "gone" : "null")});
  } else if (queues) {
    enqueue(call.view(), call[0].entity(), filling.keyword, sent, extras.values.empty() ? nullptr : &extras.values);
  } else {
    outcome = dispatch(&call.view(), call[0].entity(), filling.keyword, sent, &extras.values);
  }
  return known(call.site.type).kind == Type::Kind::record ? resultOf(filling, payload, extras.values, outcome, call)
                                                          : Cell{};
}

Prefab prefabNamed(const Call& call, std::size_t argument) {
  try {
    return call.world().prefab(call[argument].text());
  } catch (const Error& error) {
    throw Fault(error.what());
  }
}

/// The prefab's components as the fillings edit them.
std::span<const Movable> edited(const Prefab& prefab, std::span<const Filling> fillings, Temporaries& temporaries,
                                const Call& call) {
  introduce(call.view(), prefab);
  auto* given = reinterpret_cast<Movable*>(call.arena().take(fillings.size() * 2));
  for (const Filling& filling : fillings) {
    const TypeInfo& type = *filling.type;
    void* component = temporaries.next();
    const Prefab::Part* part = prefab.findPart(type.name);
    if (part != nullptr && part->value.type()->layout != type.layout) failRedefined(call.site, type.name);
    if (part == nullptr && !filling.lacks.empty())
      throw Fault(formatted("{}.{} is required, and the prefab {} does not give it", type.name.view(),
                            filling.lacks.view(), prefab.name()));
    if (part != nullptr) copyFields(type, component, part->value.data());
    fill(filling, component, nullptr, call, part != nullptr ? &part->value : nullptr);
    std::construct_at(given + (&filling - fillings.data()),
                      Movable{&storageFor(call, type.name, type.layout), component});
  }
  return {given, fillings.size()};
}

class Arguments final : public NativeCall {
 public:
  Arguments(const Call& call, const NativeFunction& function)
      : NativeCall(call.view()), call_(&call), function_(&function) {
    context = function.context.get();
  }

  void take(void* object) override {
    const FieldType& type = *function_->parameters[next_];
    store(unranged(), type, object, fitted(unranged(), type, (*call_)[next_++], call_->arena()), call_->arena());
  }
  std::string_view takeText() override { return (*call_)[next_++].text().view(); }
  void give(const void* object) override { result = load(unranged(), *function_->result, object, call_->arena()); }

  Cell result{};

 private:
  static const Field& unranged() {
    static const Field field{{}, "an argument"};
    return field;
  }

  const Call* call_;
  const NativeFunction* function_;
  std::size_t next_ = 0;
};

}  // namespace

Cell dispatchEvent(const Call& call) { return send(call, false); }

Cell queueEvent(const Call& call) { return send(call, true); }

Cell attachComponent(const Call& call) {
  const auto& filling = call.site.get<Filling>();
  Temporaries temporary({&filling, 1}, call.arena());
  void* component = temporary.next();
  fill(filling, component, nullptr, call);
  const std::optional<double> seconds =
      call.site.number != 0 ? std::optional(call.arguments.back().number()) : std::nullopt;
  if (seconds && !(*seconds >= 0 && std::isfinite(*seconds)))
    throw Fault(formatted("a duration must be finite and not negative, and this is {}", *seconds));
  if (call.entity(0).alive())
    attach(call.view(), call[0].entity(), storageFor(call, filling.type->name, filling.type->layout), component,
           seconds);
  return {};
}

Cell spawnPrefab(const Call& call) {
  const auto& fillings = call.site.get<std::vector<Filling>>();
  const Prefab prefab = prefabNamed(call, 0);
  const Handle parent = call.site.number != 0 ? call.arguments.back().entity() : Handle{};
  if (fillings.empty() && !parent) return Cell::of(spawn(call.view(), prefab));
  Temporaries temporaries(fillings, call.arena());
  return Cell::of(spawn(call.view(), &prefab, edited(prefab, fillings, temporaries, call), parent));
}

void asFault(std::string_view lead, const std::function<void()>& work) {
  try {
    work();
  } catch (const RuleError&) {  // These three come from the handlers that it ran, and say all that there is to say.
    throw;
  } catch (const RunawayError&) {
    throw;
  } catch (const CapacityError&) {
    throw;
  } catch (const Error& error) {
    throw Fault(lead.empty() ? error.what() : formatted("in {}: {}", lead, error.what()));
  }
}

Cell callNative(const Call& call) {
  const auto& [function, edits, prefab, editedFields] = call.site.get<NativeUse>();
  const NativeFunction& native = function.native;
  WorldView& world = call.view();
  if (!native.pure) followLimits(call.scratch, world);
  if (call.scratch.evidence != nullptr && !call.arguments.empty() &&
      native.parameters.front()->kind == FieldType::Kind::entity) {
    const Symbol need = native.needs.size() == 1 && !native.needsPosition ? native.needs.front()()->name : Symbol();
    noteRead(world, call[0].entity(), !need.empty() && call.entity(0).hasComponent(need) ? need : Symbol());
  }
  Arguments arguments(call, native);
  Temporaries temporaries(edits, call.arena());
  if (!edits.empty()) arguments.edits = {edited(prefabNamed(call, prefab), edits, temporaries, call), editedFields};
  std::optional<LooseReads> loose;
  if (world.tracksReads && !function.isStandard) loose.emplace(world);
  if (loose && native.looksAround) readsTime(world);  // It may look past Rondel too.
  FirstException exception;
  exception.attempt([&] { asFault(function.name.view(), [&] { native.run(arguments); }); });
  exception.attempt([&] { seeWrites(world); });
  exception.rethrow();
  if (world.work > world.maxWork) call.spend(0);
  return arguments.result;
}

}  // namespace rondel::detail::lang
