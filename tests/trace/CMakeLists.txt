gnomon_tests(trace gnomon_trace)
