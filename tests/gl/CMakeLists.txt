gnomon_tests(gl gnomon_gl)
