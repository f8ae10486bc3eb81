gnomon_library(core PUBLIC fmt::fmt glm::glm Threads::Threads
               PRIVATE TBB::tbb xxhash::headers stb::stb OpenEXR::OpenEXR WebP::decoder)
