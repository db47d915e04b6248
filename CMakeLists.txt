cmake_minimum_required(VERSION 3.20)
project(weft VERSION 0.1.0 DESCRIPTION "A CPU and GPU trace profiler" LANGUAGES C)

# Another project that includes this one gets the recorder alone, built with its own settings.
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  include(cmake/recorder.cmake)
  return()
endif()

option(WEFT_RECORDER_ONLY "Build libweft alone, which needs no other library and no Node" OFF)
option(WEFT_TESTS "Build the unit tests" OFF)
option(WEFT_WERROR "Treat warnings as errors" OFF)
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Wno-missing-field-initializers)
if(WEFT_WERROR)
  add_compile_options(-Werror)
endif()
if(WEFT_SANITIZE)
  add_compile_definitions(WEFT_SANITIZE)
  add_compile_options(-fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()

# What both packages hold. See cmake/package-kinds.cmake for the other components.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME common)

include(cmake/recorder.cmake)
include(cmake/recorder-install.cmake)
if(WEFT_RECORDER_ONLY)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
                  libisal libzstd libarchive libutf8proc libxxhash sqlite3 libmd libmicrohttpd)
find_library(CSV_LIBRARY csv REQUIRED)

add_subdirectory(viewer)

# Every layer but the command line, so that tests can link them.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
     src/base/*.c src/io/*.c src/model/*.c src/read/*.c src/table/*.c src/build/*.c src/questions/*.c src/timeline/*.c src/export/*.c src/report/*.c src/session/*.c src/sql/*.c
     src/serve/*.c)
add_library(weft_core STATIC ${core_sources})
target_include_directories(weft_core PUBLIC src include)
target_link_libraries(weft_core PUBLIC weft_viewer PkgConfig::LIBRARIES ${CSV_LIBRARY} Threads::Threads m
                      supc++) # for its demangler

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/(main|ranks_alone)\\.c$")
add_library(weft_commands OBJECT ${cli_sources})
target_compile_definitions(weft_commands PUBLIC WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft_commands PUBLIC weft_core)

add_executable(weft_program src/cli/main.c src/cli/ranks_alone.c)
set_target_properties(weft_program PROPERTIES OUTPUT_NAME weft)
target_link_libraries(weft_program PRIVATE weft_commands)

include(cmake/manual.cmake)
include(cmake/mpi.cmake)
include(cmake/inject.cmake)
add_subdirectory(examples)

install(TARGETS weft_program COMPONENT program)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
include(cmake/package.cmake)

if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
  add_subdirectory(tests/record)
endif()
