# find_package(Gnomon CONFIG) reads this, and gets the target Gnomon::shadows.
include(${CMAKE_CURRENT_LIST_DIR}/find_glm.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/GnomonTargets.cmake)
