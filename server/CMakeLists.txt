pkg_check_modules(UV REQUIRED IMPORTED_TARGET GLOBAL libuv)

add_library(renderwire_server STATIC
  block.c heap.c server.c
  net/answer.c net/connection.c net/exchange.c net/inbox.c net/intake.c net/listener.c
  net/network.c net/turns.c
  scene/affine.c scene/batch.c scene/batch_bounds.c scene/box_search.c scene/box_tree.c
  scene/buffer.c scene/camera.c scene/clusters.c
  scene/commit.c scene/culling.c scene/distortion.c
  scene/draw_list.c scene/edit.c scene/exposure.c scene/frame.c scene/geometry_edits.c
  scene/graph.c scene/ids.c scene/instance_reading.c scene/instances.c scene/lod.c scene/mesh.c
  scene/mesh_check.c scene/mesh_reading.c scene/nodes.c scene/occluders.c scene/occlusion.c
  scene/outline.c scene/paths.c scene/query.c scene/query_nodes.c scene/query_rays.c
  scene/query_regions.c scene/raycast.c scene/render.c scene/resolve.c scene/resource.c
  scene/shapes.c scene/skin.c scene/statistics.c scene/store.c scene/texture.c scene/viewpoint.c
  scene/world.c)
target_link_libraries(renderwire_server PUBLIC renderwire_protocol renderwire_renderer PkgConfig::UV)

add_subdirectory(cli)
