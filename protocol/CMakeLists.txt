pkg_check_modules(MSGPACK REQUIRED IMPORTED_TARGET GLOBAL msgpack)
pkg_check_modules(RECORDING_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libzstd zlib libxxhash)
find_package(Threads REQUIRED)

set(recording
  bin_table.c disk_${PLATFORM}.c entry.c file_reader.c file_writer.c guide.c mcap.c name_index.c
  payload.c playback.c reader.c recall.c recorder.c roster.c search.c survey.c world_tally.c
  write_queue.c)
list(TRANSFORM recording PREPEND recording/)

add_library(renderwire_protocol STATIC
  address.c columns.c compression.c copies.c decode.c describe.c encode.c error.c message.c
  quantise.c scanner.c secret.c shared_memory.c table.c text.c values.c writer.c ${recording})
target_link_libraries(renderwire_protocol
  PUBLIC renderwire_base PkgConfig::MSGPACK
  PRIVATE PkgConfig::RECORDING_LIBRARIES Threads::Threads)
