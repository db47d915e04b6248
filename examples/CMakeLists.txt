# Each example is a program of its own. One that needs a GPU API is built if that API is here.
function(weft_add_example name)
  add_executable(example_${name} ${name}.c)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE weft::weft m ${ARGN})
endfunction()

weft_add_example(particles)
weft_add_example(flight)
weft_add_example(train)
weft_add_example(slowest weft::analysis)

find_package(Vulkan QUIET)
if(Vulkan_FOUND)
  weft_add_example(vulkan Vulkan::Vulkan)
endif()

find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  weft_add_example(opencl OpenCL::OpenCL)
endif()
