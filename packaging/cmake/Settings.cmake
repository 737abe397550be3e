# Options and compiler settings that hold for every target.
include(GNUInstallDirs)

option(WARPLINE_TESTS "Build the tests and benchmarks" OFF)
option(WARPLINE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WARPLINE_FUZZ "Build warpline_fuzzer, with Clang's libFuzzer" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
# Several times as quick as file by file, and the way that every build is tested.
option(CMAKE_UNITY_BUILD "Compile sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32 CACHE STRING "Sources in a batch")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# The build tree is laid out like an installed one, so that the programs find their parts the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(WARPLINE_DATA_DIR share/warpline)
set(WARPLINE_LIBRARY_DIR lib/warpline)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME cli)

# GCC 12 reports -Wrestrict falsely inside std::string (GCC bug 105329).
add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>")
if(WARPLINE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()
if(WARPLINE_FUZZ)
    add_compile_options($<$<BOOL:$<TARGET_PROPERTY:WARPLINE_PARSES>>:-fsanitize=fuzzer-no-link>)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()
include_directories(${PROJECT_SOURCE_DIR})
