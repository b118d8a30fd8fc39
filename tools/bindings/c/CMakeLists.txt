# One shared library. Where Rondel's others are static, it holds them, and shows only the C functions.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
if(EMSCRIPTEN)
  set(kind STATIC)
else()
  set(kind SHARED)
endif()
add_library(rondel_c ${kind} ${unless_wanted} ${sources})
add_library(rondel::c ALIAS rondel_c)
target_include_directories(rondel_c
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(rondel_c PRIVATE rondel::tools $<BUILD_INTERFACE:rondel_private>)
set_target_properties(rondel_c PROPERTIES
  EXPORT_NAME c
  DEFINE_SYMBOL RONDEL_C_EXPORTS
  CXX_EXTENSIONS OFF
  CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH ${rondel_own_folder}
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  UNITY_BUILD_BATCH_SIZE 0)
target_link_options(rondel_c PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map>)
# C# looks for rondel_c.dll, which MinGW would call librondel_c.dll.
if(WIN32)
  set_target_properties(rondel_c PROPERTIES PREFIX "")
endif()
rondel_warnings(rondel_c)

if(RONDEL_INSTALL)
  install(TARGETS rondel_c EXPORT rondel-targets)
  install(DIRECTORY include/ TYPE INCLUDE)
endif()
