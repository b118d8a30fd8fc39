#pragma once

#include <iosfwd>
#include <memory>
#include <rondel/core/registry.hpp>
#include <string>
#include <vector>

namespace rondel {

namespace detail {
class PageServer;
}

/// What `report --serve` needs. <rondel/inspector.hpp> has the one that there is, `pageServer`.
using PageServerFactory = std::unique_ptr<detail::PageServer> (*)();

/// The whole `rondel` program, for the components of this registry. Returns the exit status: 0 if all is well, 1 if an
/// expectation failed, 2 for bad input or usage, or an error while running.
///
///     int main(int argc, char** argv) { return rondel::runCli(gameRegistry(), argc, argv); }
int runCli(const Registry& registry, int argc, const char* const* argv, PageServerFactory server = nullptr);

/// Runs the program on other streams, without color. `arguments` leaves out the program's name.
int runCli(const Registry& registry, const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err);

}  // namespace rondel
