#pragma once

#include "cli/commands.hpp"

namespace rondel::detail {

/// Throws `Error` if the file that `option` names cannot be written, is one of `inputs`, or holds what a person wrote:
/// a library or a scenario, even one with mistakes in it. An empty name passes.
void checkOutput(std::string_view option, const std::filesystem::path& file, const Paths& inputs);
/// The same for all that a request will write. It comes before the work.
void checkOutputs(const Request& request);

/// Writes to the request's `output` file if it has one, else to the console. If the file fails after all, the text goes
/// to the console, and `Error` is thrown.
void deliver(const Request& request, Console& console, std::string_view text);

}  // namespace rondel::detail
