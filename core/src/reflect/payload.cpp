
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/payload.hpp>

#include "format.hpp"

namespace rondel {

Payload::Payload(std::initializer_list<Entry> entries) {
  entries_.reserve(entries.size());
  for (const Entry& entry : entries) set(entry.name, entry.value);
}

void Payload::set(Symbol name, Value value) {
  for (Entry& entry : entries_) {
    if (entry.name == name) {
      entry.value = std::move(value);
      return;
    }
  }
  entries_.push_back({name, std::move(value)});
}

void Payload::rethrowAbout(Name name) {
  try {
    throw;
  } catch (const Error& error) {
    throw Error(formatted("the event's {} {}", detail::quote(name.view()), error.what()));
  }
}

}  // namespace rondel
