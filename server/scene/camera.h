/* Cameras: nodes with a lens. */
#pragma once

#include "server/scene/edit.h"
#include "server/scene/graph.h"

struct camera {
    bool aimed, has_up; /* an aimed camera turns to its target whenever it is updated */
    vector target, up;
    wire_axes axes;
    double fov_y_degrees, near, far;
};

/* A camera as it stands in the world, free of its parents' scale. */
typedef struct {
    vector eye, right, up, forward;
    camera lens;
} viewpoint;

bool camera_create(edit *change, const wire_camera *args);
bool camera_update(edit *change, const wire_camera *args);

/* The camera that a request names, in a resolved graph. */
bool camera_find(scene_client *client, wire_target wanted, viewpoint *view, wire_error *error);

/* A three-quarter view that just holds the box in a picture of this width over height. */
viewpoint camera_framing(const box *bounds, double aspect);

/* From the world into the camera's frame. */
affine camera_frame(const viewpoint *of);

/* Sets the view's projection. Its size must be set. */
void camera_project(const viewpoint *from, gpu_view *view);
