gnomon_tests(viewer gnomon_viewer)

# These drive the real program on a virtual X screen.
if(UNIX AND NOT APPLE)
    add_subdirectory(window)
endif()
