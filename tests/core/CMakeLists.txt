gnomon_tests(core gnomon_core)
