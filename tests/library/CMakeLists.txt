# These programs see only the public header of libweft-analysis. Each NAME_test.c is a test by
# itself, and tests/cli/library.test.mjs runs the others on inputs that it makes.
add_library(library_test_support STATIC support.c)
target_link_libraries(library_test_support PUBLIC weft::analysis_shared Threads::Threads
                                                  PkgConfig::CMOCKA)

foreach(name ask sweep session_test threads_test)
  add_executable(library_${name} ${name}.c)
  set_target_properties(library_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(library_${name} PRIVATE library_test_support)
  if(name MATCHES "_test$")
    add_test(NAME library_${name} COMMAND library_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()
