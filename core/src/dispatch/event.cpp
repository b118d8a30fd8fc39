
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/event.hpp>

#include "dispatch/dispatcher.hpp"
#include "format.hpp"

namespace rondel {
namespace {

const EventInfo& infoOf(const detail::Frame& frame) { return frame.step->channel->info; }

/// A keyword can get its payload type while a dispatch that has none is running.
const TypeInfo* structOf(const detail::Frame& frame) {
  return frame.payload != nullptr ? infoOf(frame).payload.get() : nullptr;
}

const Field* fieldOf(const detail::Frame& frame, Name name) {
  const TypeInfo* type = structOf(frame);
  return type != nullptr ? type->findField(name) : nullptr;
}

}  // namespace

std::string_view Event<>::keyword() const { return infoOf(*frame_).keyword.view(); }

Outcome Event<>::forward(Handle target) const {
  detail::Channel& channel = *frame_->step->channel;
  const Outcome outcome = frame_->payload != nullptr
                              ? dispatchOn(channel, *frame_->world, target, frame_->payload, &extrasOf(*frame_))
                              : detail::dispatch(frame_->world, target, channel.info.keyword, {}, &extrasOf(*frame_));
  if (outcome.stopped() && !stopped()) {
    frame_->flags |= detail::Frame::stopped;
    frame_->stoppedBy = outcome.stoppedBy();
  }
  return outcome;
}

Value Event<>::value(Name name) const {
  if (const Field* field = fieldOf(*frame_, name)) return field->read(frame_->payload);
  if (const Value* given = frame_->extras != nullptr ? frame_->extras->find(name) : nullptr) return *given;
  const Field* declared = infoOf(*frame_).findValue(name);
  if (declared == nullptr) return {};
  return declared->follows.empty() ? declared->initial : value(declared->follows);
}

void Event<>::set(Symbol name, Value value) const {
  if (const Field* field = fieldOf(*frame_, name)) {
    field->write(frame_->payload, value);
    return;
  }
  const Field* declared = infoOf(*frame_).findValue(name);
  if (declared != nullptr && !value.isNull() && value.kind() != declared->type->valueKind()) {
    throw Error(
        formatted("the event's {} must be {}, not {}", detail::quote(name.view()), declared->type->str(), value.str()));
  }
  extrasOf(*frame_).set(name, std::move(value));
}

bool Event<>::has(Name name) const {
  return infoOf(*frame_).findValue(name) != nullptr || (frame_->extras != nullptr && frame_->extras->has(name));
}

Payload Event<>::values() const {
  Payload values;
  if (const TypeInfo* type = structOf(*frame_)) {
    for (const Field& field : type->fields) values.set(field.name, field.read(frame_->payload));
  }
  for (const Field& extra : infoOf(*frame_).extras) values.set(extra.name, value(extra.name));
  if (frame_->extras != nullptr) {
    for (const Payload::Entry& extra : *frame_->extras) values.set(extra.name, value(extra.name));
  }
  return values;
}

}  // namespace rondel
