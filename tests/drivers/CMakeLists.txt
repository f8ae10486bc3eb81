# For scripts/check-drivers.
add_executable(link_programs link_programs.cpp)
target_link_libraries(link_programs PRIVATE gnomon_gl)
set_target_properties(link_programs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
