warpline_add_injected(openacc constructs.cpp)
target_link_libraries(warpline_openacc PRIVATE ${CMAKE_DL_LIBS})
