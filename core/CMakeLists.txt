rondel_library(core)
target_link_libraries(rondel_core PUBLIC Boost::headers PRIVATE ${RONDEL_FMT})

# A fused multiply-add rounds once where the two operations round twice, so results would depend on the CPU.
# Handlers are compiled in users' own files, so they need this too.
target_compile_options(rondel_core PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-ffp-contract=off>)
