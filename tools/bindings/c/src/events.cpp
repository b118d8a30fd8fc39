// Dispatching, and listening.

#include <rondel/core/detail/extras.hpp>
#include <rondel/family.hpp>

#include "format.hpp"
#include "payload_box.hpp"
#include "values.hpp"
#include "world.hpp"

namespace rondel::c {
namespace {

using Parameter = IndexedLibrary::Parameter;

[[noreturn]] RONDEL_COLD void throwMisplaced(const Parameter& parameter, const EventInfo& event) {
  throw Error(formatted("{}.{} is not a parameter of {}", parameter.event->keyword.view(), parameter.field->name.view(),
                        event.keyword.view()));
}

/// Throws `Error` if it is another keyword's.
RONDEL_INLINE const Parameter& parameterOf(const EventInfo& event, RondelParameter id, const IndexedLibrary& names) {
  const Parameter& parameter = names.parameters[id.id];
  if (parameter.event != &event) throwMisplaced(parameter, event);
  return parameter;
}

/// Throws `Error` if it is of the wrong kind, which an extra value would not show until a handler reads it.
void setByName(Payload& values, const Field& field, const RondelValue& given) {
  if (given.kind == RONDEL_NULL) return;
  Value value = valueFromC(given);
  if (value.kind() != field.type->valueKind())
    throw Error(formatted("{} must be {}, not {}", field.name.view(), field.type->str(), value.str()));
  values.set(field.name, std::move(value));
}

/// `Field::write`, which for the usual kinds makes no `Value`.
RONDEL_INLINE void writeField(const Parameter& parameter, void* payload, const RondelValue& value) {
  void* member = static_cast<std::byte*>(payload) + parameter.offset;
  if (value.kind == RONDEL_NUMBER && parameter.kind == FieldType::Kind::float64) [[likely]] {
    *static_cast<double*>(member) = value.as.number;
  } else if (value.kind == RONDEL_ENTITY && parameter.kind == FieldType::Kind::entity) {
    *static_cast<Handle*>(member) = handleFromC(value.as.entity);
  } else {
    parameter.field->write(payload, valueFromC(value));
  }
}

/// `Field::read` likewise.
RONDEL_INLINE RondelValue readField(const Parameter& parameter, const void* payload, Results& results) {
  const void* member = static_cast<const std::byte*>(payload) + parameter.offset;
  if (parameter.kind == FieldType::Kind::float64) [[likely]] {
    return rondelNumber(*static_cast<const double*>(member));
  }
  if (parameter.kind == FieldType::Kind::entity) return rondelEntity(handleToC(*static_cast<const Handle*>(member)));
  return results.add(parameter.field->read(payload));
}

/// `extras` is null if the keyword declares none.
RONDEL_INLINE Outcome dispatchArguments(const HeldWorld& held, Handle target, const IndexedLibrary::Event& event,
                                        std::span<RondelArgument> arguments, Payload* extras) {
  const IndexedLibrary& names = *held.names;
  const TypePtr& type = event.info->payload;
  detail::PayloadBox box = type ? detail::PayloadBox(type) : detail::PayloadBox();
  void* const payload = type ? box.data() : nullptr;
  for (const RondelArgument& argument : arguments) {
    const Parameter& parameter = parameterOf(*event.info, argument.parameter, names);
    if (parameter.isExtra) {
      setByName(*extras, *parameter.field, argument.value);
    } else if (argument.value.kind != RONDEL_NULL) {
      writeField(parameter, payload, argument.value);
    }
  }

  if (extras != nullptr) detail::addDefaults(held.view, event.keyword, *extras);
  const Outcome outcome =
      detail::dispatch(held.view, target, event.keyword, {payload, type ? type->tag : nullptr}, extras);

  Results results;
  for (RondelArgument& argument : arguments) {
    const Parameter& parameter = parameterOf(*event.info, argument.parameter, names);
    argument.value = parameter.isExtra ? results.add(extras->get<Value>(parameter.field->name))
                                       : readField(parameter, payload, results);
  }
  results.keep();
  return outcome;
}

RONDEL_NOINLINE Outcome dispatchWithExtras(const HeldWorld& held, Handle target, const IndexedLibrary::Event& event,
                                           std::span<RondelArgument> arguments) {
  detail::BorrowedExtras extras(*held.view);
  return dispatchArguments(held, target, event, arguments, &extras.values);
}

/// `attempt`, for `work(const HeldWorld::Callback&)` on the listener that was given the event.
template <class Work>
bool onEvent(const char* function, const RondelEvent& event, Work work) {
  return inWorld(function, event.world, [&](const HeldWorld& held) {
    const HeldWorld::Callback* callback = held.innermost;
    while (callback != nullptr && (callback->id != event.id || callback->event == nullptr)) callback = callback->outer;
    if (callback == nullptr) throw Error("the event has ended: it is good only until its listener returns");
    work(*callback);
  });
}

Name nameOf(RondelParameter parameter, const HeldWorld::Callback& callback) {
  return parameterOf(*callback.info, parameter, *callback.owner->names).field->name;
}

HandlerOptions optionsFromC(const RondelListenerOptions& given) {
  constexpr std::array scopes{Scope::self, Scope::parent, Scope::children, Scope::any, Scope::siblings};
  if (given.of < RONDEL_OF_SELF || given.of > RONDEL_OF_SIBLINGS)
    throw Error(formatted("\"of\" is {}, which is none of the RONDEL_OF constants", given.of));
  return {.priority = given.priority,
          .always = given.always,
          .of = scopes.at(static_cast<std::size_t>(given.of)),
          .as = given.as != nullptr ? textFromC(given.as, "\"as\"") : ""};
}

/// A listener's context, which it releases once.
class ListenerContext {
 public:
  ListenerContext(void* context, void (*release)(void*)) : context_(context), release_(release) {}
  ListenerContext(ListenerContext&& other) noexcept
      : context_(other.context_), release_(std::exchange(other.release_, nullptr)) {}
  ~ListenerContext() {
    if (release_ != nullptr) release_(context_);
  }

  [[nodiscard]] void* get() const { return context_; }

 private:
  void* context_;
  void (*release_)(void*);
};

}  // namespace
}  // namespace rondel::c

using namespace rondel;
using namespace rondel::c;

bool rondelDispatch(RondelWorld world, RondelEntity entity, RondelKeyword keyword, RondelArgument* arguments,
                    size_t argumentCount, const char** stoppedBy) {
  return inWorld(__func__, world, [&](const HeldWorld& held) RONDEL_INLINE_LAMBDA {
    const Handle target = held.alive(entity);
    const IndexedLibrary::Event& event = held.names->keywords[keyword.id];
    const auto all = arrayOf(arguments, argumentCount, "arguments");
    const Outcome outcome = event.info->extras.empty() ? dispatchArguments(held, target, event, all, nullptr)
                                                       : dispatchWithExtras(held, target, event, all);
    if (stoppedBy != nullptr) *stoppedBy = outcome.stopped() ? outcome.stoppedBy().data() : nullptr;
  });
}

bool rondelQueue(RondelWorld world, RondelEntity entity, RondelKeyword keyword, const RondelArgument* arguments,
                 size_t argumentCount) {
  return onEntity(__func__, world, entity, [&](Entity self, const IndexedLibrary& names) {
    const IndexedLibrary::Event& event = names.keywords[keyword.id];
    Payload values;
    for (const RondelArgument& argument : arrayOf(arguments, argumentCount, "arguments"))
      setByName(values, *parameterOf(*event.info, argument.parameter, names).field, argument.value);
    self.queueEvent(event.keyword, std::move(values));
  });
}

bool rondelEventRead(RondelEvent event, RondelParameter parameter, RondelValue* value) {
  return onEvent(__func__, event, [&](const HeldWorld::Callback& callback) {
    *required(value, "value") = giveValue(callback.event->get<Value>(nameOf(parameter, callback)));
  });
}

bool rondelEventWrite(RondelEvent event, RondelParameter parameter, RondelValue value) {
  return onEvent(__func__, event, [&](const HeldWorld::Callback& callback) {
    callback.event->set(nameOf(parameter, callback), valueFromC(value));
  });
}

bool rondelStopEvent(RondelEvent event) {
  return onEvent(__func__, event, [](const HeldWorld::Callback& callback) { callback.event->stopEvent(); });
}

bool rondelListen(RondelWorld world, RondelEntity entity, RondelKeyword keyword,
                  const char* (*callback)(RondelEvent event, void* context), void* context,
                  const RondelListenerOptions* options, RondelListener* listener) {
  const RondelListenerOptions how = orDefaults(options);
  ListenerContext owned(context, how.release);
  return inWorld(__func__, world, [&](HeldWorld& held) {
    const IndexedLibrary::Event& event = held.names->keywords[keyword.id];
    required(callback, "callback");
    auto hear = [&held, world, callback, info = event.info, own = std::move(owned)](const Event<>& heard) {
      const HeldWorld::Callback running(held, &heard, info);
      running.check(callback({running.id, world, handleToC(heard.self()), handleToC(heard.subject())}, own.get()));
    };
    const Listener added = held.alive(entity).attachEvent(event.keyword, std::move(hear), optionsFromC(how));
    if (listener != nullptr) *listener = {added.id, entity, keyword};
  });
}

bool rondelUnlisten(RondelWorld world, RondelListener listener) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    const Name keyword = held.names->keywords[listener.keyword.id].keyword;
    held.world.entity(handleFromC(listener.entity)).removeEvent(keyword, {listener.id});
  });
}
