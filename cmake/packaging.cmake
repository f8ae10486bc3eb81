include(GNUInstallDirs)

set(data ${CMAKE_INSTALL_DATADIR}/gnomon)
set(doc ${CMAKE_INSTALL_DATAROOTDIR}/doc/gnomon)
install(TARGETS gnomon)
install(DIRECTORY assets DESTINATION ${data})
install(DIRECTORY engines DESTINATION ${data} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY shaders/lib/ DESTINATION ${data}/shaders)
install(DIRECTORY shaders/techniques DESTINATION ${data})
install(DIRECTORY docs examples DESTINATION ${doc} OPTIONAL)
install(FILES README.md LICENSE DESTINATION ${doc} OPTIONAL)
install(FILES LICENSE DESTINATION ${doc} RENAME copyright)

# A denoiser that is not the system's goes along, so that the program outlives the folder it was found in.
if(TARGET OpenImageDenoise AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    get_target_property(denoiser OpenImageDenoise LOCATION)
    get_filename_component(denoiser_folder ${denoiser} DIRECTORY)
    if(NOT denoiser_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
        file(GLOB denoiser_files ${denoiser_folder}/libOpenImageDenoise*.so.*)
        install(FILES ${denoiser_files} DESTINATION lib/gnomon)
        install(FILES ${denoiser_folder}/../share/doc/OpenImageDenoise/LICENSE.txt DESTINATION ${doc}
                RENAME LICENSE.OpenImageDenoise OPTIONAL)
        file(RELATIVE_PATH private_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/lib/gnomon)
        set_target_properties(gnomon PROPERTIES INSTALL_RPATH $ORIGIN/${private_libraries})
    endif()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME gnomon)
set(CPACK_PACKAGE_CONTACT "The Gnomon project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "An OpenGL 4.5 renderer whose moment shadow maps fade into a baked shadowmask,
with a viewer, a lightmapper and ray-traced truth to measure against.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libgl1-mesa-dri")  # Opened at run time, where dpkg cannot see it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core)
include(CPack)
