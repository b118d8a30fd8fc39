rondel_library(prefabs)
rondel_embed(rondel_prefabs ${CMAKE_CURRENT_SOURCE_DIR}/libraries text/folders.hpp builtInLibrary)
target_link_libraries(rondel_prefabs
  PUBLIC rondel::core
  PRIVATE Threads::Threads rondel::utf8proc $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:FastFloat::fast_float>)

if(RONDEL_INSTALL)
  install(DIRECTORY libraries units rulesets DESTINATION ${CMAKE_INSTALL_DATADIR}/rondel)
endif()
