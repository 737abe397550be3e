if(NOT TARGET warpline_cuda)
    return()
endif()

# It has CUPTI's name, so it lives in a folder where no other program looks.
add_library(mock-cupti SHARED mock_cupti.cpp mock_metrics.cpp)
set_target_properties(mock-cupti PROPERTIES
    OUTPUT_NAME cupti SOVERSION 13 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
target_link_libraries(mock-cupti PUBLIC warpline_cupti_headers)
target_compile_options(mock-cupti PUBLIC -O0)

add_executable(cuda-mock mock_program.cpp)
add_executable(cuda-mock-modules mock_modules.cpp)
foreach(program IN ITEMS cuda-mock cuda-mock-modules)
    target_link_libraries(${program} PRIVATE mock-cupti ${CMAKE_DL_LIBS})
endforeach()

# Two files are not worth enabling the language for. The driver compiles them for whatever GPU is there.
if(CUDAToolkit_NVCC_EXECUTABLE)
    foreach(name IN ITEMS features bounds)
        set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cuda-${name})
        add_custom_command(OUTPUT ${program} DEPENDS ${name}.cu VERBATIM
            COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -g -gencode arch=compute_75,code=compute_75
                "$<$<STREQUAL:${name},features>:-gencode=arch=compute_90,code=compute_90>"
                ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu -o ${program}
            COMMAND_EXPAND_LISTS)
        add_custom_target(cuda_${name} ALL DEPENDS ${program})
    endforeach()
endif()
