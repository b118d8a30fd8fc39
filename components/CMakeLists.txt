rondel_library(components)
target_link_libraries(rondel_components PUBLIC rondel::core)
# Vectorised, regeneration takes three fifths of the time. Motion would get slower.
set_property(SOURCE src/regeneration.cpp PROPERTY COMPILE_OPTIONS
  $<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release,RelWithDebInfo>>:-O3>)
