# libweft-analysis: weft::analysis is the static library, and weft::analysis_shared the shared one.
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
                  libisal libzstd libarchive libutf8proc libxxhash sqlite3 libmd)
find_library(CSV_LIBRARY csv REQUIRED)

# The layers are compiled once, for both libraries and for the program. With their names hidden,
# the linker makes the same direct calls as in code that is not position-independent.
set(layers base io table model build read questions sql export session)
list(TRANSFORM layers REPLACE ".+" "src/\\0/*.c" OUTPUT_VARIABLE layer_patterns)
file(GLOB_RECURSE layer_sources CONFIGURE_DEPENDS ${layer_patterns})
add_library(weft_layers OBJECT ${layer_sources})
set_target_properties(weft_layers PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(weft_layers PUBLIC src include)
target_link_libraries(weft_layers PUBLIC PkgConfig::LIBRARIES ${CSV_LIBRARY} Threads::Threads m
                                         supc++) # for its demangler

# An archive of the objects would show a program every inner name. So they are first linked into
# one, with the demangler, and all but the public names are made local to it.
set(whole ${PROJECT_BINARY_DIR}/weft-analysis.o)
add_custom_command(
  OUTPUT ${whole}
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o ${whole} $<TARGET_OBJECTS:weft_layers> -lsupc++
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --keep-global-symbol=weft_* ${whole}
  DEPENDS weft_layers $<TARGET_OBJECTS:weft_layers>
  COMMENT "Linking libweft-analysis into one object"
  COMMAND_EXPAND_LISTS VERBATIM)
# Both libraries wait for this, so that two jobs of a parallel make never write the object at once.
add_custom_target(weft_analysis_object DEPENDS ${whole})

# As flags, they serve the installed files too, which then need find nothing.
get_filename_component(csv_folder ${CSV_LIBRARY} DIRECTORY)
set(needed_flags ${LIBRARIES_LDFLAGS} -lcsv -lm)
if(NOT csv_folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  list(PREPEND needed_flags -L${csv_folder})
endif()

function(weft_add_analysis name kind)
  add_library(weft_${name} ${kind} ${whole})
  add_library(weft::${name} ALIAS weft_${name})
  add_dependencies(weft_${name} weft_analysis_object)
  set_target_properties(weft_${name} PROPERTIES OUTPUT_NAME weft-analysis EXPORT_NAME ${name}
                                                LINKER_LANGUAGE C)
  target_include_directories(weft_${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(weft_${name} PRIVATE ${needed_flags} Threads::Threads)
  install(TARGETS weft_${name} EXPORT weft INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

weft_add_analysis(analysis STATIC)
weft_add_analysis(analysis_shared SHARED)
set_target_properties(weft_analysis_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

list(JOIN needed_flags " " needed_words)
configure_file(cmake/weft-analysis.pc.in weft-analysis.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weft-analysis.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
