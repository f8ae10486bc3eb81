gnomon_tests(bake gnomon_bake)
