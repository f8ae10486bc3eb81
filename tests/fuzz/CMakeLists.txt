gnomon_tests(fuzz gnomon_scene)
