gnomon_tests(render gnomon_render gnomon_bake gnomon_measure)
set_source_files_properties(gl_test.cpp PROPERTIES COMPILE_DEFINITIONS GLSLANG_VALIDATOR="${GLSLANG_VALIDATOR}")
