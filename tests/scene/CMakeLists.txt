gnomon_tests(scene gnomon_scene)
