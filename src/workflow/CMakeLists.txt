gnomon_library(workflow PUBLIC gnomon_measure gnomon_bake PRIVATE nlohmann_json::nlohmann_json PRIVATE stb::stb)

# From the folder of the executable, so that an installation or a checkout may be moved.
include(GNUInstallDirs)
file(RELATIVE_PATH installed_assets ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/gnomon/assets)
file(RELATIVE_PATH source_assets ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/assets)
set_source_files_properties(bundled_scenes.cpp PROPERTIES COMPILE_DEFINITIONS
                            "GNOMON_INSTALLED_ASSETS=\"${installed_assets}\";GNOMON_SOURCE_ASSETS=\"${source_assets}\"")

# The pages' sources become string constants. A file's variable is its name, with _ for the dot.
file(GLOB page_sources CONFIGURE_DEPENDS */*.html */*.css */*.js)
list(APPEND page_sources ${PROJECT_SOURCE_DIR}/shaders/forward/tone_curve.glsl)
foreach(source ${page_sources})
    get_filename_component(name ${source} NAME)
    string(MAKE_C_IDENTIFIER ${name} variable)
    file(READ ${source} ${variable})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
endforeach()
foreach(page check preview report)
    configure_file(${page}/${page}_sources.h.in generated/${page}_sources.h @ONLY)
endforeach()
target_include_directories(gnomon_workflow PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
