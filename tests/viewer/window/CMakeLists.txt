gnomon_tests(window gnomon_io)
add_dependencies(window_tests gnomon)

# xdotool cannot drag and drop. The test that needs this is skipped without Xlib's headers.
find_package(X11 QUIET)
if(X11_FOUND)
    add_executable(drop_files drop_files/drop_files.cpp)
    target_link_libraries(drop_files PRIVATE X11::X11)
    set_target_properties(drop_files PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    gnomon_warnings(drop_files)
    add_dependencies(window_tests drop_files)
endif()
