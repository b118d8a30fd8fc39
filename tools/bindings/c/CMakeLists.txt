# rondel::c is one shared library. Where Rondel's others are static, it holds them, and shows only the C functions.
# rondel::c_static is the same code, for a program that loads no library.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(rondel_c_code OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(rondel_c_code PRIVATE include)
target_compile_definitions(rondel_c_code PRIVATE RONDEL_C_EXPORTS)
target_link_libraries(rondel_c_code PRIVATE rondel::tools $<TARGET_NAME_IF_EXISTS:rondel::inspector> rondel_private)
set_target_properties(rondel_c_code PROPERTIES
  CXX_EXTENSIONS OFF
  CXX_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON
  UNITY_BUILD_BATCH_SIZE 0)
rondel_warnings(rondel_c_code)

if(EMSCRIPTEN)
  set(kind STATIC)
else()
  set(kind SHARED)
endif()
add_library(rondel_c ${kind} ${unless_wanted} $<TARGET_OBJECTS:rondel_c_code>)
add_library(rondel_c_static STATIC ${unless_wanted} $<TARGET_OBJECTS:rondel_c_code>)
target_compile_definitions(rondel_c_static INTERFACE RONDEL_C_STATIC)
foreach(name c c_static)
  add_library(rondel::${name} ALIAS rondel_${name})
  target_include_directories(rondel_${name}
    INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(rondel_${name} PRIVATE rondel::tools)
  if(TARGET rondel::inspector)
    target_link_libraries(rondel_${name} PRIVATE rondel::inspector)
  endif()
  set_target_properties(rondel_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
set_target_properties(rondel_c PROPERTIES INSTALL_RPATH ${rondel_own_folder} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_options(rondel_c PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map>)
# C# looks for rondel_c.dll, which MinGW would call librondel_c.dll.
if(WIN32)
  set_target_properties(rondel_c PROPERTIES PREFIX "")
endif()

if(RONDEL_INSTALL)
  install(TARGETS rondel_c rondel_c_static EXPORT rondel-targets)
  install(DIRECTORY include/ TYPE INCLUDE)
endif()
