gnomon_library(measure PUBLIC gnomon_render PRIVATE gnomon_trace)
