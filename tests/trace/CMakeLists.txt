gnomon_tests(trace gnomon_trace gnomon_io)
