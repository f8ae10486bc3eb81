gnomon_library(io PUBLIC gnomon_scene PRIVATE gnomon_trace nlohmann_json::nlohmann_json ZLIB::ZLIB meshoptimizer::meshoptimizer draco::draco
               tinyobjloader_doubles assimp::assimp)
