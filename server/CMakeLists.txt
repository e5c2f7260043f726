pkg_check_modules(UV REQUIRED IMPORTED_TARGET GLOBAL libuv)

add_library(renderwire_server STATIC
  block.c heap.c server.c
  net/answer.c net/connection.c net/exchange.c net/inbox.c net/intake.c net/listener.c
  net/network.c net/turns.c
  scene/affine.c scene/batch.c scene/buffer.c scene/camera.c scene/commit.c scene/draw_list.c
  scene/edit.c scene/frame.c scene/geometry_edits.c scene/graph.c scene/ids.c
  scene/instance_reading.c scene/instances.c scene/mesh.c scene/mesh_check.c scene/mesh_reading.c
  scene/nodes.c scene/paths.c scene/render.c scene/resource.c scene/shapes.c scene/skin.c
  scene/store.c scene/texture.c scene/world.c)
target_link_libraries(renderwire_server PUBLIC renderwire_protocol renderwire_renderer PkgConfig::UV)

add_subdirectory(cli)
