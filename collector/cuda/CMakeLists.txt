# CUDA through CUPTI. Only its headers are needed here: the library is found when the program runs.
if(NOT WARPLINE_WITH_CUDA)
    message(STATUS "WARPLINE_WITH_CUDA is OFF: recording of CUDA is off")
    return()
endif()
if(CUDAToolkit_FOUND AND CUDAToolkit_VERSION_MAJOR EQUAL 13)
    find_path(WARPLINE_CUPTI_INCLUDE_DIR cupti.h
        HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
endif()
if(NOT WARPLINE_CUPTI_INCLUDE_DIR)
    message(STATUS "Recording of CUDA is off: no CUDA 13 toolkit with CUPTI was found. Set CUDAToolkit_ROOT to use one.")
    return()
endif()

add_library(warpline_cupti_headers INTERFACE)
target_include_directories(warpline_cupti_headers SYSTEM INTERFACE
    ${WARPLINE_CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
warpline_add_injected(cuda ${sources})
get_filename_component(toolkit ${CUDAToolkit_BIN_DIR} DIRECTORY)
target_compile_definitions(warpline_cuda PRIVATE WARPLINE_CUDA_TOOLKIT="${toolkit}")
target_link_libraries(warpline_cuda PRIVATE warpline_cupti_headers Threads::Threads ${CMAKE_DL_LIBS})
