add_library(test_support STATIC support/folders.cpp support/gltf_builder.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC gnomon_core GTest::gmock_main)
target_compile_definitions(test_support PRIVATE GNOMON_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                GNOMON_BINARY_DIR="${PROJECT_BINARY_DIR}")

include(GoogleTest)

# Makes NAME_tests from every source in the current folder. The other arguments are libraries.
function(gnomon_tests name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
    set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    gnomon_compile_by_folder(${name}_tests ${sources})
    if(NOT MSVC)
        target_compile_options(${name}_tests PRIVATE -O0)  # Optimising test bodies only slows the build.
    endif()
    gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
