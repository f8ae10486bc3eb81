gnomon_tests(render gnomon_render gnomon_bake)
set_source_files_properties(gl_test.cpp PROPERTIES COMPILE_DEFINITIONS GLSLANG_VALIDATOR="${GLSLANG_VALIDATOR}")
