gnomon_tests(fuzz gnomon_workflow)
