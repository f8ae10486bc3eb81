# Gnomon::shadows. Other projects build this folder without the rest, so it may use nothing but GLM.
include(${CMAKE_CURRENT_SOURCE_DIR}/find_glm.cmake)

foreach(file lib/moments.glsl lib/cascades.glsl lib/shadowmask.glsl dense/resolve.comp dense/blur.comp dense/lookup.glsl)
    get_filename_component(name ${file} NAME_WE)
    file(READ ${PROJECT_SOURCE_DIR}/shaders/${file} ${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/${file})
endforeach()
configure_file(sources.h.in sources.h @ONLY)

add_library(gnomon_shadows STATIC filter.cpp fit.cpp opengl.cpp resources.cpp saved_state.cpp settings.cpp shadows.cpp)
add_library(Gnomon::shadows ALIAS gnomon_shadows)
set_target_properties(gnomon_shadows PROPERTIES EXPORT_NAME shadows POSITION_INDEPENDENT_CODE ON)
target_compile_features(gnomon_shadows PUBLIC cxx_std_20)
target_include_directories(gnomon_shadows PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                          PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gnomon_shadows PUBLIC glm::glm)
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

gnomon_warnings(gnomon_shadows)
set_target_properties(gnomon_shadows PROPERTIES UNITY_BUILD ${GNOMON_UNITY})

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Gnomon)
write_basic_package_version_file(GnomonConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS gnomon_shadows EXPORT GnomonTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT GnomonTargets NAMESPACE Gnomon:: DESTINATION ${package})
install(FILES GnomonConfig.cmake find_glm.cmake ${CMAKE_CURRENT_BINARY_DIR}/GnomonConfigVersion.cmake DESTINATION ${package})
