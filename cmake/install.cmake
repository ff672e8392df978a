include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/strictly)

# Before 1.0 a minor release may break the interface.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/strictly-config-version.cmake
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(TARGETS strictly EXPORT strictly-targets FILE_SET HEADERS)
install(EXPORT strictly-targets NAMESPACE strictly:: DESTINATION ${package_dir})
install(FILES cmake/strictly-config.cmake cmake/strictly-dependencies.cmake cmake/strictly-compiled.cmake
              ${PROJECT_BINARY_DIR}/strictly-config-version.cmake DESTINATION ${package_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
