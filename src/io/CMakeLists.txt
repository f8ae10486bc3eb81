gnomon_library(io PUBLIC gnomon_scene PRIVATE nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer draco::draco)
