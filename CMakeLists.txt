cmake_minimum_required(VERSION 3.20)
project(weft VERSION 0.1.0 DESCRIPTION "A CPU and GPU trace profiler" LANGUAGES C)

# Another project that includes this one gets the recorder alone, built with its own settings.
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  include(cmake/recorder.cmake)
  return()
endif()

option(WEFT_RECORDER_ONLY "Build libweft alone, which needs no other library and no Node" OFF)
option(WEFT_LIBRARIES_ONLY "Build libweft and libweft-analysis alone, which need no Node" OFF)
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

include(cmake/analysis.cmake)
add_subdirectory(examples)
if(WEFT_TESTS)
  enable_testing()
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  add_subdirectory(tests/library)
endif()
if(WEFT_LIBRARIES_ONLY)
  return()
endif()

pkg_check_modules(HTTP REQUIRED IMPORTED_TARGET libmicrohttpd)
add_subdirectory(viewer)

# Every layer but the command line, with its inner names visible, so that tests can link them.
file(GLOB_RECURSE page_layers CONFIGURE_DEPENDS src/timeline/*.c src/report/*.c src/serve/*.c)
add_library(weft_inner STATIC ${page_layers})
target_link_libraries(weft_inner PUBLIC weft_layers PkgConfig::HTTP)
target_include_directories(weft_inner PUBLIC viewer/include)
# The page itself is apart, since the program that writes its types cannot wait for it.
add_library(weft_core INTERFACE)
target_link_libraries(weft_core INTERFACE weft_inner weft_viewer)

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

install(TARGETS weft_program COMPONENT program)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
include(cmake/package.cmake)

if(WEFT_TESTS)
  add_subdirectory(tests/unit)
  add_subdirectory(tests/record)
endif()
