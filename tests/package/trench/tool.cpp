#include <rondel/tools.hpp>
#include "game.hpp"
int main(int argc, char** argv) { return rondel::runCli(trench::gameRegistry(), argc, argv); }
