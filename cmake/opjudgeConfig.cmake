# find_package(opjudge), for authors of operators.
#
#   opjudge::opjudge             the program
#   opjudge::headers             what a plug-in, an adapter or a default includes
#   opjudge_operator(FOLDER)     compiles an operator's files with the project, for their errors and for editors, and
#                                adds a test in which opjudge checks its default on every usable back end

include(CMakeFindDependencyMacro)
find_dependency(OpenMP COMPONENTS CXX)

if(NOT TARGET opjudge::headers)
  get_filename_component(opjudge_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_executable(opjudge::opjudge IMPORTED)
  set_target_properties(opjudge::opjudge PROPERTIES IMPORTED_LOCATION "${opjudge_PREFIX}/bin/opjudge")
  add_library(opjudge::headers INTERFACE IMPORTED)
  set_target_properties(opjudge::headers PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${opjudge_PREFIX}/include"
                        INTERFACE_COMPILE_FEATURES cxx_std_20 INTERFACE_LINK_LIBRARIES OpenMP::OpenMP_CXX)
endif()

function(opjudge_operator folder)
  get_filename_component(folder "${folder}" ABSOLUTE)
  get_filename_component(name "${folder}" NAME)
  add_library(${name}_operator OBJECT "${folder}/plugin.cpp" "${folder}/default.cpp")
  target_link_libraries(${name}_operator PRIVATE opjudge::headers)
  add_test(NAME ${name}_operator COMMAND opjudge::opjudge baseline --operators "${folder}" --operator ${name} --repeat 1)
endfunction()
