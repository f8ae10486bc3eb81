gnomon_tests(io gnomon_io)
