set(rondel_platform wasm)
include(${CMAKE_CURRENT_LIST_DIR}/prepare.cmake)

file(GLOB emscripten ${rondel_root}build/emscripten/lib/emscripten-*)
set(CMAKE_CROSSCOMPILING_EMULATOR ${rondel_root}build/emscripten/bin/node)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)
# The programs see Node's files as their own. Code that throws must be compiled so, in the tests' libraries too.
set(CMAKE_CXX_FLAGS_INIT -fwasm-exceptions)
# Linking above -O1 runs Binaryen's optimiser, and the one that conda-forge pairs with this Emscripten is too old for it.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sNODERAWFS -sEXIT_RUNTIME -O1 -Wno-version-check")
