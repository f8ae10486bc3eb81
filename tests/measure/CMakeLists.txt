gnomon_tests(measure gnomon_measure)
