gnomon_tests(measure gnomon_workflow)
