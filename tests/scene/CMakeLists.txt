gnomon_tests(scene gnomon_io)
