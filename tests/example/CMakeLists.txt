add_subdirectory(${PROJECT_SOURCE_DIR}/examples/engine engine)
gnomon_warnings(example_engine)

# These run the example on a virtual X screen.
if(UNIX AND NOT APPLE)
    gnomon_tests(example)
    add_dependencies(example_tests example_engine gnomon)
endif()
