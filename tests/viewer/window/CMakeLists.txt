gnomon_tests(window gnomon_scene)
add_dependencies(window_tests gnomon)
