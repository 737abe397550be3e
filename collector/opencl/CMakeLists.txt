# A layer needs only OpenCL's headers: the loader hands it the functions.
find_path(WARPLINE_OPENCL_INCLUDE_DIR CL/cl_layer.h)
if(NOT WARPLINE_OPENCL_INCLUDE_DIR)
    message(STATUS "OpenCL's header cl_layer.h was not found: recording OpenCL is off")
    return()
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpline_add_injected(opencl ${sources})
target_include_directories(warpline_opencl SYSTEM PRIVATE ${WARPLINE_OPENCL_INCLUDE_DIR})
