rondel_library(components)
target_link_libraries(rondel_components PUBLIC rondel::core)
