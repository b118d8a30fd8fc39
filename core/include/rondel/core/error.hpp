#pragma once

#include <stdexcept>

namespace rondel {

/// Bad data or misuse. The message names the cause and what to do. The world stays usable.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Handlers kept dispatching or queueing past the world's limits. The message shows the loop.
class RunawayError : public Error {
 public:
  using Error::Error;
};

}  // namespace rondel
