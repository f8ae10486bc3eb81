gnomon_library(scene PUBLIC gnomon_settings PRIVATE meshoptimizer::meshoptimizer)
