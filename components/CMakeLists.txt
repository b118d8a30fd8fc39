rondel_library(components)
target_link_libraries(rondel_components PUBLIC rondel::core)
# Vectorised, regeneration takes two thirds of the time. Motion would take a third more.
set_property(SOURCE src/regeneration.cpp PROPERTY COMPILE_OPTIONS
  $<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release,RelWithDebInfo>>:-O3>)
