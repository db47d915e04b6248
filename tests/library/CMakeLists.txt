# Each NAME_test.c is a program that sees only the public header of libweft-analysis.
file(GLOB test_sources CONFIGURE_DEPENDS *_test.c)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} support.c)
  target_link_libraries(${name} PRIVATE weft::analysis_shared Threads::Threads PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
