pkg_check_modules(MSGPACK REQUIRED IMPORTED_TARGET GLOBAL msgpack)

add_library(renderwire_protocol STATIC
  address.c columns.c decode.c describe.c encode.c error.c message.c scanner.c table.c text.c
  values.c)
target_link_libraries(renderwire_protocol PUBLIC renderwire_base PkgConfig::MSGPACK)
