#include <rondel/tools.hpp>

int main(int argc, char** argv) {
  rondel::Registry registry;
  rondel::addStandardComponents(registry);
  return rondel::runCli(registry, argc, argv);
}
