#include <rondel/tools.hpp>

#include "game.hpp"

int main(int argc, char** argv) { return rondel::runCli(gameRegistry(), argc, argv); }
