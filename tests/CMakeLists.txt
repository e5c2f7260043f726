if(CMAKE_C_FLAGS MATCHES "-fsanitize=fuzzer")
  add_subdirectory(fuzz)
  return()
endif()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Real model and image files, kept outside the project. Tests that need them skip without them.
get_filename_component(default_corpus ${PROJECT_SOURCE_DIR}/../shared/corpus ABSOLUTE)
set(RENDERWIRE_CORPUS ${default_corpus} CACHE PATH "The folder of real model and image files")

# What every test finds in its environment.
set(test_environment
  RENDERWIRE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
  RENDERWIRE_CORPUS=${RENDERWIRE_CORPUS})

# renderwire_c_test(NAME LIBRARY...) builds and registers the cmocka program test_NAME.c.
function(renderwire_c_test name)
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE PkgConfig::CMOCKA ${ARGN})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 300)
endfunction()

add_subdirectory(support)
add_subdirectory(unit)
add_subdirectory(client)
add_subdirectory(view)
add_subdirectory(e2e)
if(RENDERWIRE_WEB)
  add_subdirectory(page)
endif()
add_subdirectory(bench)
if(RENDERWIRE_INSTALL AND RENDERWIRE_IMPORT AND NOT CMAKE_C_FLAGS MATCHES -fsanitize)
  add_subdirectory(install)
endif()
if(RENDERWIRE_PYTHON_PACKAGE)
  add_subdirectory(python)
  add_subdirectory(mujoco)
endif()
