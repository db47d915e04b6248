add_executable(weft_replay replay.c exercise.c)
target_link_libraries(weft_replay PRIVATE weft_core)

# It replaces malloc, which the sanitizers do too.
if(NOT WEFT_SANITIZE)
  add_executable(weft_starve starve.c exercise.c)
  target_link_libraries(weft_starve PRIVATE weft_core)
  target_link_options(weft_starve PRIVATE -Wl,--wrap=newlocale,--wrap=platform_map,--wrap=platform_remap)
endif()

if(WEFT_SANITIZE MATCHES fuzzer-no-link)
  add_executable(weft_fuzz fuzz.c exercise.c)
  target_link_libraries(weft_fuzz PRIVATE weft_core)
  target_link_options(weft_fuzz PRIVATE -fsanitize=fuzzer)
endif()
