find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

find_package(OpenEXR 3 REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

gnomon_library(core PUBLIC fmt::fmt glm::glm PRIVATE TBB::tbb PkgConfig::xxhash PkgConfig::stb OpenEXR::OpenEXR)
