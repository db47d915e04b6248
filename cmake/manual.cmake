# The man page and the completions, printed by a program that links weft's own commands.
file(GLOB manual_sources CONFIGURE_DEPENDS tools/manual/*.c)
add_executable(weft_manual ${manual_sources} src/cli/ranks_alone.c)
set_target_properties(weft_manual PROPERTIES OUTPUT_NAME weft-manual RUNTIME_OUTPUT_DIRECTORY manual)
target_link_libraries(weft_manual PRIVATE weft_commands)

set(manual ${PROJECT_BINARY_DIR}/manual)
foreach(name weft.1 weft.bash _weft weft.fish)
  add_custom_command(OUTPUT ${manual}/${name} COMMAND weft_manual ${name} > ${manual}/${name}
                     DEPENDS weft_manual VERBATIM)
  list(APPEND manual_files ${manual}/${name})
endforeach()
add_custom_command(OUTPUT ${manual}/weft.1.gz COMMAND gzip -9nkf ${manual}/weft.1
                   DEPENDS ${manual}/weft.1 VERBATIM)
add_custom_target(manual_files ALL DEPENDS ${manual_files} ${manual}/weft.1.gz)

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES ${manual}/weft.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual}/weft.bash DESTINATION ${share}/bash-completion/completions RENAME weft)
install(FILES ${manual}/weft.fish DESTINATION ${share}/fish/vendor_completions.d)
install(FILES ${manual}/_weft DESTINATION ${share}/zsh/site-functions COMPONENT zsh)
# Under /usr, Debian's zsh looks only here.
install(FILES ${manual}/_weft DESTINATION ${share}/zsh/vendor-completions
        COMPONENT debian EXCLUDE_FROM_ALL)

# The page's types and the manual's lists of keys. They are committed; this target rewrites them.
file(GLOB keys_sources CONFIGURE_DEPENDS tools/keys/*.c)
add_executable(weft_keys ${keys_sources})
set_target_properties(weft_keys PROPERTIES OUTPUT_NAME weft-keys RUNTIME_OUTPUT_DIRECTORY manual)
target_link_libraries(weft_keys PRIVATE weft_inner)
add_custom_target(described
  COMMAND weft_keys described.ts > ${manual}/described.ts
  COMMAND weft_keys keys.md > ${manual}/keys.md
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${manual}/described.ts viewer/src/data
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${manual}/keys.md docs
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
