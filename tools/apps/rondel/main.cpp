#include <rondel/tools.hpp>

#ifdef RONDEL_HAS_INSPECTOR
#include <rondel/inspector.hpp>
#endif

int main(int argc, char** argv) {
  rondel::Registry registry;
  rondel::addStandardComponents(registry);
#ifdef RONDEL_HAS_INSPECTOR
  return rondel::runCli(registry, argc, argv, rondel::pageServer);
#else
  return rondel::runCli(registry, argc, argv);
#endif
}
