# Builds one back end into lib/opjudge/<backend>: its referee, its runner, and every operator's plug-in and default.

# Makes what a back end's compiler takes of some files, which are compiled as one. The back end's folder sets
# `device_code_extension`, and `device_compiler` for a command that CMake does not know or cannot use: mxcc, or Debian's hipcc.
function(opjudge_device_code backend name result)
  cmake_parse_arguments(PARSE_ARGV 3 given "" "START;END" "")
  list(TRANSFORM given_UNPARSED_ARGUMENTS REPLACE "^(.+)$" "#include \"\\1\"\n" OUTPUT_VARIABLE lines)
  string(JOIN "" text "${given_START}\n" ${lines} "${given_END}\n")
  set(unit "${PROJECT_BINARY_DIR}/generated/${backend}/${name}")
  if(device_compiler)
    set(source "${unit}${device_code_extension}")
    file(CONFIGURE OUTPUT "${source}" CONTENT "${text}")
    add_custom_command(OUTPUT "${unit}.o" DEPENDS "${source}" DEPFILE "${unit}.d" COMMENT "Building ${backend} object ${name}" VERBATIM
      COMMAND ${device_compiler} -MD -MF "${unit}.d" -c "${source}" -o "${unit}.o")
    set(${result} "${unit}.o" PARENT_SCOPE)
  else()
    file(CONFIGURE OUTPUT "${unit}${device_code_extension}" CONTENT "${text}")
    set(${result} "${unit}${device_code_extension}" PARENT_SCOPE)
  endif()
endfunction()

function(opjudge_place backend target name)
  set(folder "${PROJECT_BINARY_DIR}/lib/opjudge/${backend}")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME "${name}" PREFIX "" LINKER_LANGUAGE CXX
                        RUNTIME_OUTPUT_DIRECTORY "${folder}" LIBRARY_OUTPUT_DIRECTORY "${folder}")
  opjudge_install(${target} lib/opjudge/${backend})
endfunction()

function(opjudge_add_operator backend folder)
  cmake_path(GET folder FILENAME name)
  opjudge_device_code(${backend} ${name}.plugin plugin operators/${name}/plugin.cpp)
  add_library(${backend}_${name}_plugin MODULE ${plugin})
  target_link_libraries(${backend}_${name}_plugin PRIVATE ${backend}_primitives ${backend}_product)
  opjudge_place(${backend} ${backend}_${name}_plugin ${name}.plugin)

  # The default is wrapped just as a contestant's file is.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/operator.yaml")
  file(STRINGS "${folder}/operator.yaml" class REGEX "^class: ")
  file(STRINGS "${folder}/operator.yaml" variants REGEX "^(optional_)?variants: ")
  string(REGEX REPLACE "^class: " "" class "${class}")
  list(TRANSFORM variants REPLACE "^.*\\[(.*)\\]" "\\1")
  list(JOIN variants ", " variants)
  string(REPLACE ", " ", opjudge::variants::" variants "${variants}")
  foreach(pattern IN LISTS default_sources)
    string(REPLACE "NAME" ${name} source "${pattern}")
    if(EXISTS "${PROJECT_SOURCE_DIR}/reference/${source}")
      break()
    endif()
  endforeach()
  file(CONFIGURE OUTPUT "${OPJUDGE_SHARE}/defaults/${backend}/${name}" CONTENT "${source}")
  opjudge_device_code(${backend} ${name}.reference unit operators/${name}/adapter.hpp reference/${source}
                      START "#define OPJUDGE_OPTIONAL_VARIANTS"
                      END "OPJUDGE_EXPORT(${class}, opjudge::variants::${variants})")
  add_library(${backend}_${name}_reference MODULE "${unit}")
  target_link_libraries(${backend}_${name}_reference PRIVATE ${backend}_vendor_libraries opjudge_warnings)
  set_target_properties(${backend}_${name}_reference PROPERTIES CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  opjudge_place(${backend} ${backend}_${name}_reference ${name}.reference)
endfunction()

# The caller has made the targets <backend>_device and <backend>_vendor_libraries, and has set `product_source` and
# `default_sources`, the names under reference/ in order of preference, and `launch_sources` if it can see
# kernel launches. The other arguments are the sources of its
# instruments and primitives.
function(opjudge_add_backend backend)
  opjudge_device_code(${backend} portable portable datasets/checksum.cpp datasets/keys.cpp datasets/numbers.cpp
                      datasets/sums.cpp datasets/varied_keys.cpp datasets/varied_numbers.cpp
                      harness/tasks/checks/workspace.cpp)
  opjudge_device_code(${backend} portable_keys portable_keys datasets/typed_keys.cpp datasets/row_keys.cpp
                      harness/tasks/checks/key_order.cpp harness/tasks/checks/row_order.cpp)
  add_library(${backend}_primitives SHARED ${ARGN} ${portable} ${portable_keys} "${PROJECT_SOURCE_DIR}/harness/tasks/checks/finding.cpp")
  target_link_libraries(${backend}_primitives PUBLIC ${backend}_device PRIVATE OpenMP::OpenMP_CXX)
  # With no fused multiply-add behind our back, every back end generates the same bits.
  target_compile_options(${backend}_primitives PUBLIC
    "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--fmad=false>")
  opjudge_place(${backend} ${backend}_primitives libopjudge_${backend})

  add_library(${backend}_product SHARED ${product_source})
  target_link_libraries(${backend}_product PRIVATE ${backend}_device ${backend}_vendor_libraries)
  opjudge_place(${backend} ${backend}_product libopjudge_${backend}_product)

  add_executable(${backend}_referee "$<TARGET_OBJECTS:referee_main>")
  target_link_libraries(${backend}_referee PRIVATE opjudge_referee ${backend}_primitives)
  opjudge_place(${backend} ${backend}_referee referee)

  add_library(${backend}_python_referee MODULE "$<TARGET_OBJECTS:referee_main>")
  target_link_libraries(${backend}_python_referee PRIVATE opjudge_referee ${backend}_primitives)
  opjudge_place(${backend} ${backend}_python_referee python_referee)

  if(NOT launch_sources)
    set(launch_sources "${PROJECT_SOURCE_DIR}/harness/backends/gpu/no_launches.cpp")
  endif()
  add_library(${backend}_launches OBJECT ${launch_sources})
  target_link_libraries(${backend}_launches PRIVATE ${backend}_device opjudge_host)

  add_executable(${backend}_runner "$<TARGET_OBJECTS:runner_main>" "$<TARGET_OBJECTS:${backend}_launches>")
  target_link_libraries(${backend}_runner PRIVATE opjudge_runner ${backend}_device)
  opjudge_place(${backend} ${backend}_runner runner)

  add_library(${backend}_python_runner MODULE "$<TARGET_OBJECTS:${backend}_launches>")
  target_link_libraries(${backend}_python_runner PRIVATE opjudge_python_runner ${backend}_device opjudge_host)
  opjudge_place(${backend} ${backend}_python_runner python_runner)

  file(GLOB operators CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/operators/*")
  foreach(folder IN LISTS operators)
    opjudge_add_operator(${backend} "${folder}")
  endforeach()
endfunction()
