rondel_library(components)
target_link_libraries(rondel_components PUBLIC rondel::core)
# Lets g++ vectorise the passes at -O2, as it would at -O3. Regeneration then takes two thirds of the time.
target_compile_options(rondel_components PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
