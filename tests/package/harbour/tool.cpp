#include <rondel/tools.hpp>

#include "ships.hpp"

int main(int argc, char** argv) { return rondel::runCli(harbour::registry(), argc, argv); }
