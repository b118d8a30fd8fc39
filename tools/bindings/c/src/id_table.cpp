#include "id_table.hpp"

#include <rondel/core/error.hpp>

#include "format.hpp"

namespace rondel::c {

std::uint64_t nextSerial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

void throwBadId(const char* kind, std::uint64_t id) {
  throw Error(formatted("the {} {}", kind, id == 0 ? "is null" : "has been freed"));
}

void throwTooMany(const char* kind, std::size_t limit) {
  throw Error(formatted("cannot make another {}: the limit is {} at once, so free some", kind, limit));
}

}  // namespace rondel::c
