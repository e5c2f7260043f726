// Which way the surface faces at a pixel, in the camera's frame.

// 1 on a front face and -1 on a back one.
float rw_seen_side() {
#if defined(MIXED_MIRRORING)
    return gl_FrontFacing ? rw_in.handedness : -rw_in.handedness;
#elif defined(BACK_FACES_SEEN)
    return gl_FrontFacing ? 1.0 : -1.0;
#else
    return 1.0;
#endif
}

// Of the triangle itself, on the side that is seen; zero if there is none.
vec3 rw_face_normal() {
#if defined(PLACE) && defined(FILLED)
    return rw_unit(cross(dFdy(rw_in.place), dFdx(rw_in.place)));
#else
    return vec3(0.0);
#endif
}

// Of the side that is seen.
vec3 rw_normal() {
#if defined(SMOOTH_NORMALS)
    return rw_unit(rw_in.normal * rw_seen_side());
#elif defined(FLAT_NORMALS)
    return rw_face_normal();
#else
    return vec3(0.0);
#endif
}

#ifdef PLACE
vec3 rw_to_eye() {
    bool orthographic = rw_view.projection[2][3] == 0.0;
    return orthographic ? vec3(0.0, 0.0, 1.0) : rw_unit(-rw_in.place);
}
#endif
