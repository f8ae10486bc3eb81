gnomon_tests(window gnomon_io)
add_dependencies(window_tests gnomon)
