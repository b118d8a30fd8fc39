// The `rondel` command line, with the arena's components.

#include <rondel/tools/cli.hpp>

#include "components.hpp"

int main(int argc, char** argv) { return rondel::runCli(arena::makeRegistry(), argc, argv); }
