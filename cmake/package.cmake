# `make package` writes a .deb and a tarball into packages/ in the build folder.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME weft-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The weft authors" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/package-kinds.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# Whatever the builder's umask, every user must be able to read what is installed.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "weft reads CPU and GPU traces, says where the time went and how far that can be
trusted, and writes an HTML report that opens offline. libweft records zones
from C and C++, and libweft-analysis reads traces from them.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also has ldconfig run, for libweft.so
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS xdg-utils)
install(FILES LICENSE TYPE DOC RENAME copyright COMPONENT debian EXCLUDE_FROM_ALL)

# The tarball's bin/weft is a launcher. The program lies among the libraries that it needs.
install(PROGRAMS scripts/launcher TYPE BIN RENAME weft COMPONENT bundle EXCLUDE_FROM_ALL)
install(TARGETS weft_program DESTINATION lib/weft COMPONENT bundle EXCLUDE_FROM_ALL)
install(CODE "execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/scripts/bundle-libraries\"
                \"\${CMAKE_INSTALL_PREFIX}/lib/weft/weft\"
                \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_DOCDIR}/licences\"
                COMMAND_ERROR_IS_FATAL ANY)"
        COMPONENT bundle EXCLUDE_FROM_ALL)

include(CPack)
