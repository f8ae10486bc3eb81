gnomon_library(workflow PUBLIC gnomon_measure gnomon_bake)

# From the folder of the executable, so that an installation or a checkout may be moved.
include(GNUInstallDirs)
file(RELATIVE_PATH installed_assets ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/gnomon/assets)
file(RELATIVE_PATH source_assets ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/assets)
set_source_files_properties(bundled_scenes.cpp PROPERTIES COMPILE_DEFINITIONS
                            "GNOMON_INSTALLED_ASSETS=\"${installed_assets}\";GNOMON_SOURCE_ASSETS=\"${source_assets}\"")

foreach(kind html css js)
    file(READ report/report.${kind} report_${kind})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/report.${kind})
endforeach()
configure_file(report/report_sources.h.in generated/report_sources.h @ONLY)
foreach(part preview.html glb.js drawing.js preview.js)
    string(MAKE_C_IDENTIFIER ${part} variable)
    file(READ preview/${part} ${variable})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS preview/${part})
endforeach()
configure_file(preview/preview_sources.h.in generated/preview_sources.h @ONLY)
target_include_directories(gnomon_workflow PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
