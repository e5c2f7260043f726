find_package(Threads REQUIRED)

add_library(client_test_support STATIC checks.c mock_server.c relay.c stage.c)
target_link_libraries(client_test_support PUBLIC
  renderwire_client renderwire_test_support PkgConfig::CMOCKA PkgConfig::MSGPACK Threads::Threads m)

foreach(name appearance connection faults groups live memory merging models nodes pictures queries
    recordings resources transport views watching wire)
  renderwire_c_test(client_${name} client_test_support)
endforeach()
target_link_libraries(test_client_memory PRIVATE test_scarcity)
target_link_libraries(test_client_recordings PRIVATE renderwire_protocol)

if(RENDERWIRE_IMPORT)
  renderwire_c_test(import renderwire_import client_test_support)
  renderwire_c_test(import_x renderwire_import renderwire_test_support)
endif()

enable_language(CXX)
add_executable(test_client_cpp test_client_cpp.cpp)
target_link_libraries(test_client_cpp PRIVATE renderwire_client renderwire_test_support)
target_compile_options(test_client_cpp PRIVATE -pedantic)
set_target_properties(test_client_cpp PROPERTIES
  CXX_STANDARD 11 RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME client_cpp COMMAND test_client_cpp)
set_tests_properties(client_cpp PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 300)

if(TARGET example-triangle)
  pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
  renderwire_c_test(client_examples client_test_support PkgConfig::STB)
endif()

# The larger examples are checked with the end-to-end tests' harness.
if(TARGET example-city)
  add_test(NAME example_scenes
    COMMAND ${RENDERWIRE_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/test_example_scenes.py)
  set_tests_properties(example_scenes PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 300)
endif()

# Clients that the end-to-end tests run.
foreach(program part-at-exit round-trip write-poses)
  string(REPLACE - _ source ${program}.c)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE renderwire_client renderwire_test_support)
endforeach()
if(RENDERWIRE_IMPORT)
  add_executable(draw-image draw_image.c)
  target_link_libraries(draw-image PRIVATE renderwire_import renderwire_protocol)
endif()
