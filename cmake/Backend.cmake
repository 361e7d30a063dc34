# Builds one back end into lib/opjudge/<backend>: its referee, its runner, and every operator's plug-in and default.

# Code that is written once for every back end goes to a GPU's compiler through a one-line file.
function(opjudge_portable_sources backend result)
  set(sources)
  foreach(source IN LISTS ARGN)
    if(backend STREQUAL "cpu")
      list(APPEND sources "${PROJECT_SOURCE_DIR}/${source}")
    else()
      file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/${source}.cu" CONTENT "#include \"${source}\"\n")
      list(APPEND sources "${PROJECT_BINARY_DIR}/generated/${source}.cu")
    endif()
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

function(opjudge_place backend target name)
  set(folder "${PROJECT_BINARY_DIR}/lib/opjudge/${backend}")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME "${name}" PREFIX ""
                        RUNTIME_OUTPUT_DIRECTORY "${folder}" LIBRARY_OUTPUT_DIRECTORY "${folder}")
endfunction()

function(opjudge_add_operator backend extension folder)
  cmake_path(GET folder FILENAME name)
  opjudge_portable_sources(${backend} plugin operators/${name}/plugin.cpp)
  add_library(${backend}_${name}_plugin MODULE ${plugin})
  target_link_libraries(${backend}_${name}_plugin PRIVATE ${backend}_primitives ${backend}_product)
  opjudge_place(${backend} ${backend}_${name}_plugin ${name}.plugin)

  # The default is wrapped just as a contestant's file is.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/operator.yaml")
  file(STRINGS "${folder}/operator.yaml" class REGEX "^class: ")
  file(STRINGS "${folder}/operator.yaml" variants REGEX "^variants: ")
  string(REGEX REPLACE "^class: " "" class "${class}")
  string(REGEX REPLACE "^variants: \\[(.*)\\]" "\\1" variants "${variants}")
  string(REPLACE ", " ", opjudge::variants::" variants "${variants}")
  set(unit "${PROJECT_BINARY_DIR}/generated/reference/${name}${extension}")
  file(CONFIGURE OUTPUT "${unit}" CONTENT "#include \"operators/${name}/adapter.hpp\"
#include \"reference/${name}${extension}\"
OPJUDGE_EXPORT(${class}, opjudge::variants::${variants})\n")
  add_library(${backend}_${name}_reference MODULE "${unit}")
  target_link_libraries(${backend}_${name}_reference PRIVATE ${backend}_vendor_libraries opjudge_warnings)
  set_target_properties(${backend}_${name}_reference PROPERTIES CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  opjudge_place(${backend} ${backend}_${name}_reference ${name}.reference)
endfunction()

# The caller has made the targets <backend>_device and <backend>_vendor_libraries. The other arguments are the
# sources of its instruments and primitives.
function(opjudge_add_backend backend extension)
  opjudge_portable_sources(${backend} portable datasets/keys.cpp datasets/numbers.cpp harness/checks/key_order.cpp
                           harness/referee/workspace.cpp)
  add_library(${backend}_primitives SHARED ${ARGN} ${portable} "${PROJECT_SOURCE_DIR}/harness/checks/finding.cpp")
  target_link_libraries(${backend}_primitives PUBLIC ${backend}_device PRIVATE OpenMP::OpenMP_CXX)
  # With no fused multiply-add behind our back, every back end generates the same bits.
  target_compile_options(${backend}_primitives PUBLIC
    "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--fmad=false>")
  opjudge_place(${backend} ${backend}_primitives libopjudge_${backend})

  add_library(${backend}_product SHARED product.cpp)
  target_link_libraries(${backend}_product PRIVATE ${backend}_device ${backend}_vendor_libraries)
  opjudge_place(${backend} ${backend}_product libopjudge_${backend}_product)

  add_executable(${backend}_referee "$<TARGET_OBJECTS:referee_main>")
  target_link_libraries(${backend}_referee PRIVATE opjudge_referee ${backend}_primitives)
  opjudge_place(${backend} ${backend}_referee referee)

  add_executable(${backend}_runner "$<TARGET_OBJECTS:runner_main>")
  target_link_libraries(${backend}_runner PRIVATE opjudge_runner ${backend}_device)
  opjudge_place(${backend} ${backend}_runner runner)

  file(GLOB operators CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/operators/*")
  foreach(folder IN LISTS operators)
    opjudge_add_operator(${backend} ${extension} "${folder}")
  endforeach()
endfunction()
