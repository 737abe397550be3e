if(NOT TARGET warpline_cuda)
    return()
endif()

# It has CUPTI's name, so it lives in a folder where no other program looks.
add_library(mock-cupti SHARED mock_cupti.cpp)
set_target_properties(mock-cupti PROPERTIES
    OUTPUT_NAME cupti SOVERSION 13 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
target_link_libraries(mock-cupti PUBLIC warpline_cupti_headers)
target_compile_options(mock-cupti PUBLIC -O0)

add_executable(cuda-mock mock_program.cpp)
target_link_libraries(cuda-mock PRIVATE mock-cupti ${CMAKE_DL_LIBS})

# One file is not worth enabling the language for. The driver compiles it for whatever GPU is there.
if(CUDAToolkit_NVCC_EXECUTABLE)
    set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cuda-features)
    add_custom_command(OUTPUT ${program} DEPENDS features.cu VERBATIM
        COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -gencode arch=compute_75,code=compute_75
            -gencode arch=compute_90,code=compute_90 ${CMAKE_CURRENT_SOURCE_DIR}/features.cu -o ${program})
    add_custom_target(cuda_features ALL DEPENDS ${program})
endif()
