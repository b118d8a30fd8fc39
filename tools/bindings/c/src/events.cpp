// Dispatching, and listening.

#include "events.hpp"

#include <rondel/core/detail/extras.hpp>
#include <rondel/family.hpp>

#include "format.hpp"
#include "payload_box.hpp"
#include "values.hpp"
#include "world.hpp"

namespace rondel::c {
namespace {

using Parameter = IndexedLibrary::Parameter;

[[noreturn]] RONDEL_COLD void throwMisplaced(const Parameter& parameter, Symbol keyword) {
  throw Error(formatted("{}.{} is not a parameter of {}", parameter.event->keyword.view(), parameter.field->name.view(),
                        keyword.view()));
}

/// Throws `Error` if it is another keyword's.
RONDEL_INLINE const Parameter& parameterOf(const EventInfo& event, RondelParameter id, const IndexedLibrary& names) {
  const Parameter& parameter = names.parameters[id.id];
  if (parameter.event != &event) throwMisplaced(parameter, event.keyword);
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

/// `attempt`, for `work(const HeldWorld::Callback&)` on the handler or the listener that was given the event.
template <class Work>
bool onEvent(const char* function, const RondelEvent& event, Work work) {
  return inWorld(function, event.world, [&](const HeldWorld& held) {
    const HeldWorld::Callback* callback = held.innermost;
    while (callback != nullptr && (callback->id != event.id || callback->event == nullptr)) callback = callback->outer;
    if (callback == nullptr) throw Error("the event has ended: it is good only until its handler or listener returns");
    work(*callback);
  });
}

/// Throws `Error` if it is another keyword's.
const Parameter& parameterOf(RondelParameter id, const HeldWorld::Callback& callback) {
  const Parameter& parameter = callback.owner->names->parameters[id.id];
  if (parameter.event->keyword != callback.keyword) throwMisplaced(parameter, callback.keyword);
  return parameter;
}

/// `call(event, context)` runs the callback.
template <class Call>
bool listen(const char* function, RondelWorld world, RondelEntity entity, RondelKeyword keyword, bool hasCallback,
            Call call, void* context, const RondelListenerOptions* options, RondelListener* listener) {
  const RondelListenerOptions how = orDefaults(options);
  HostContext owned(context, how.release);
  return inWorld(function, world, [&](HeldWorld& held) {
    const Symbol name = held.names->keywords[keyword.id].info->keyword;
    if (!hasCallback) throwNull("callback");
    auto hear = [&held, call, name, own = std::move(owned)](const Event<>& heard) {
      HeldWorld::Callback running(held);
      running.check(call(running.start(heard, name), own.get()));
    };
    const Listener added = held.alive(entity).attachEvent(Name(name), std::move(hear),
                                                          hearingFromC(how.priority, how.of, how.as, how.always));
    if (listener != nullptr) *listener = {added.id, entity, keyword};
  });
}

}  // namespace

Scope scopeFromC(std::int32_t of) {
  constexpr std::array scopes{Scope::self, Scope::parent, Scope::children, Scope::any, Scope::siblings};
  if (of < RONDEL_OF_SELF || of > RONDEL_OF_SIBLINGS)
    throw Error(formatted("\"of\" is {}, which is none of the RONDEL_OF constants", of));
  return scopes.at(static_cast<std::size_t>(of));
}

HandlerOptions hearingFromC(std::int32_t priority, std::int32_t of, const char* as, bool always) {
  return {.priority = priority, .always = always, .of = scopeFromC(of), .as = textOrEmpty(as, "\"as\"")};
}

}  // namespace rondel::c

using namespace rondel;
using namespace rondel::c;

bool rondelDispatch(RondelWorld world, RondelEntity entity, RondelKeyword keyword, RondelArgument* arguments,
                    size_t argumentCount, const char** stoppedBy) {
  return changeWorld(__func__, world, [&](const HeldWorld& held) RONDEL_INLINE_LAMBDA {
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
  return changeEntity(__func__, world, entity, [&](Entity self, const IndexedLibrary& names) {
    const IndexedLibrary::Event& event = names.keywords[keyword.id];
    Payload values;
    for (const RondelArgument& argument : arrayOf(arguments, argumentCount, "arguments"))
      setByName(values, *parameterOf(*event.info, argument.parameter, names).field, argument.value);
    self.queueEvent(event.keyword, std::move(values));
  });
}

bool rondelEventRead(RondelEvent event, RondelParameter parameter, RondelValue* value) {
  return onEvent(__func__, event, [&](const HeldWorld::Callback& callback) {
    const Parameter& own = parameterOf(parameter, callback);
    Results results;
    *required(value, "value") = callback.payload != nullptr && !own.isExtra
                                    ? readField(own, callback.payload, results)
                                    : results.add(callback.event->get<Value>(own.field->name));
    results.keep();
  });
}

bool rondelEventWrite(RondelEvent event, RondelParameter parameter, RondelValue value) {
  return onEvent(__func__, event, [&](const HeldWorld::Callback& callback) {
    const Parameter& own = parameterOf(parameter, callback);
    if (callback.payload != nullptr && !own.isExtra) return writeField(own, callback.payload, value);
    callback.event->set(own.field->name, valueFromC(value));
  });
}

bool rondelStopEvent(RondelEvent event) {
  return onEvent(__func__, event, [](const HeldWorld::Callback& callback) { callback.event->stopEvent(); });
}

bool rondelListen(RondelWorld world, RondelEntity entity, RondelKeyword keyword,
                  const char* (*callback)(RondelEvent event, void* context), void* context,
                  const RondelListenerOptions* options, RondelListener* listener) {
  const auto call = [callback](const RondelEvent& event, void* own) { return callback(event, own); };
  return c::listen(__func__, world, entity, keyword, callback != nullptr, call, context, options, listener);
}

bool rondelListenByPointer(RondelWorld world, RondelEntity entity, RondelKeyword keyword,
                           const char* (*callback)(const RondelEvent* event, void* context), void* context,
                           const RondelListenerOptions* options, RondelListener* listener) {
  const auto call = [callback](const RondelEvent& event, void* own) { return callback(&event, own); };
  return c::listen(__func__, world, entity, keyword, callback != nullptr, call, context, options, listener);
}

bool rondelUnlisten(RondelWorld world, RondelListener listener) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    const Name keyword = held.names->keywords[listener.keyword.id].keyword;
    held.world.entity(handleFromC(listener.entity)).removeEvent(keyword, {listener.id});
  });
}
