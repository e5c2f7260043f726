# The `fuzz` preset builds these, with every library instrumented. See docs/fuzzing.md.
pkg_check_modules(OTHER_PARSERS REQUIRED IMPORTED_TARGET assimp stb)

add_custom_target(fuzzers)

# fuzz_target(NAME SOURCE LIBRARY...) builds bin/fuzz_NAME.
function(fuzz_target name source)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_entry ${ARGN} renderwire_protocol)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

add_library(fuzz_entry OBJECT entry.c fuzz.c)
add_library(fuzz_scratch OBJECT ../support/scratch.c)
add_library(fuzz_text_mutator OBJECT text_mutator.c)
add_library(fuzz_command_mutator OBJECT command_mutator.c)
add_library(fuzz_import OBJECT confinement.c other_parsers.c)
target_link_libraries(fuzz_import PUBLIC renderwire_import PRIVATE PkgConfig::OTHER_PARSERS)
foreach(library fuzz_entry fuzz_scratch fuzz_text_mutator fuzz_command_mutator fuzz_import)
  target_link_libraries(${library} PRIVATE renderwire_protocol)
  target_compile_options(${library} PRIVATE -fno-sanitize=fuzzer-no-link)
endforeach()
foreach(call fopen opendir realpath stat)
  target_compile_definitions(renderwire_import PRIVATE ${call}=confined_${call})
endforeach()

function(fuzz_model name extension)
  fuzz_target(${name} model.c fuzz_import fuzz_scratch ${ARGN})
  target_compile_definitions(fuzz_${name} PRIVATE MODEL_FILE="model.${extension}")
endfunction()

fuzz_model(collada dae fuzz_text_mutator)
fuzz_model(gltf gltf fuzz_text_mutator)
fuzz_model(obj obj fuzz_text_mutator)
fuzz_model(ply ply fuzz_text_mutator)
fuzz_model(stl stl fuzz_text_mutator)
fuzz_model(urdf urdf fuzz_text_mutator)
fuzz_model(x_binary x)
fuzz_model(x_text x fuzz_text_mutator)
fuzz_target(dds dds.c fuzz_import fuzz_scratch)

fuzz_target(compression compression.c)
fuzz_target(recording recording.c fuzz_scratch)
fuzz_target(scanner scanner.c)

# A copy of a library without some of its sources, which would double the time to build.
function(fuzz_part_of library unwanted)
  get_target_property(sources renderwire_${library} SOURCES)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/${library}/ REGEX "^[^/]")
  list(FILTER sources EXCLUDE REGEX "/${library}/(${unwanted})")
  add_library(fuzz_${library} STATIC ${sources})
  target_link_libraries(fuzz_${library} PUBLIC ${ARGN})
endfunction()

fuzz_part_of(renderer "gl/|ahead/|embedded_" renderwire_base)
fuzz_part_of(server "net/|server.c"
  fuzz_renderer renderwire_protocol renderwire_typeface PkgConfig::UV PkgConfig::SCENE_LIBRARIES)
target_sources(fuzz_server PRIVATE ${PROJECT_SOURCE_DIR}/server/net/sharing.c)

fuzz_target(stand_ins stand_ins.c fuzz_server)
fuzz_target(commands commands.c fuzz_command_mutator fuzz_server)
target_link_options(fuzz_commands PRIVATE
  LINKER:--wrap=recorder_add,--wrap=recorder_pack_recalled,--wrap=workers_usable_cores)
