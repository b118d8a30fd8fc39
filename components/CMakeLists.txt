rondel_library(components)
target_link_libraries(rondel_components PUBLIC rondel::core)
# Lets g++ vectorise as it would at -O3. Regeneration then takes two thirds of the time; Motion would take a third more.
set_property(SOURCE src/regeneration.cpp PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
