gnomon_tests(random gnomon_workflow)
target_sources(random_tests PRIVATE ../render/gl_test.cpp)
set_source_files_properties(../render/gl_test.cpp PROPERTIES COMPILE_DEFINITIONS GLSLANG_VALIDATOR="${GLSLANG_VALIDATOR}")
if(NOT MSVC)
    target_compile_options(random_tests PRIVATE -O1)  # It judges every pixel of thousands of pictures.
endif()
