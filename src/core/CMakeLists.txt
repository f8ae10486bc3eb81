find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

pkg_check_modules(openexr REQUIRED IMPORTED_TARGET OpenEXR>=3)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

gnomon_library(core PUBLIC fmt::fmt glm::glm PRIVATE TBB::tbb PkgConfig::xxhash PkgConfig::stb PkgConfig::openexr)
