if(NOT TARGET warpline_cuda)
    return()
endif()

# They have CUPTI's names, so they live in a folder where no other program looks. That of 12 plays CUDA 12.4.
foreach(major IN ITEMS 12 13)
    add_library(mock-cupti-${major} SHARED mock_cupti.cpp)
    set_target_properties(mock-cupti-${major} PROPERTIES
        OUTPUT_NAME cupti SUFFIX .so.${major} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
    target_link_libraries(mock-cupti-${major} PUBLIC warpline_cupti_headers)
    target_compile_options(mock-cupti-${major} PUBLIC -O0)
    target_compile_definitions(mock-cupti-${major} PUBLIC MOCK_CUDA_MAJOR=${major})
    add_executable(cuda-mock-${major} mock_program.cpp)
    target_link_libraries(cuda-mock-${major} PRIVATE mock-cupti-${major} ${CMAKE_DL_LIBS})
endforeach()

if(EXISTS ${WARPLINE_CUPTI_INCLUDE_DIR}/cupti_pmsampling.h)
    target_sources(mock-cupti-13 PRIVATE mock_metrics.cpp)
    add_executable(cuda-mock-modules mock_modules.cpp)
    target_link_libraries(cuda-mock-modules PRIVATE mock-cupti-13 ${CMAKE_DL_LIBS})
endif()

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
