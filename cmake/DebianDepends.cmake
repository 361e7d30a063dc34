# Run by CPack. The package depends on what opjudge and its cpu back end link, and on what compiles an entry for the CPU.
# A GPU's back end says so at run time if its libraries are missing.

set(folder "${CPACK_OPJUDGE_BUILD}/shlibdeps")
file(WRITE "${folder}/debian/control" "")
file(GLOB programs "${CPACK_OPJUDGE_BUILD}/bin/opjudge" "${CPACK_OPJUDGE_BUILD}/lib/opjudge/confine" "${CPACK_OPJUDGE_BUILD}/lib/opjudge/cpu/*")
execute_process(COMMAND dpkg-shlibdeps -O --ignore-missing-info "-l${CPACK_OPJUDGE_BUILD}/lib/opjudge/cpu" ${programs}
                WORKING_DIRECTORY "${folder}" OUTPUT_VARIABLE found ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "^shlibs:Depends=([^\n]*)\n" "\\1" found "${found}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${found}, g++ (>= 4:11), libopenblas-dev")
