gnomon_tests(fuzz gnomon_bake)
