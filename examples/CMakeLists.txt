# The examples save their pictures with stb, which a build without import may lack.
if(NOT RENDERWIRE_IMPORT)
  return()
endif()
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)

foreach(name triangle cloth nbody)
  add_executable(example-${name} ${name}.c)
  target_link_libraries(example-${name} PRIVATE renderwire_client PkgConfig::STB m)
endforeach()
