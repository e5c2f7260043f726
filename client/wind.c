#include "client/fields.h"

static rw_status update(rw_client *client, const rw_wind_desc *desc, field_mask mask) {
    desc = OR_DEFAULTS(rw_wind_desc, desc);
    wire_wind args = {
        .strength = MASKED(mask, RW_WIND_STRENGTH, desc->strength),
        .direction = MASKED(mask, RW_WIND_DIRECTION, XYZ(desc->direction)),
        .frequency = MASKED(mask, RW_WIND_FREQUENCY, desc->frequency),
    };
    rw_status status = check_fields(client, WIRE_WIND_UPDATE, 0, mask.given, RW_WIND_FREQUENCY);
    return status ? status : rwi_notify(client, WIRE_WIND_UPDATE, &args);
}

rw_status rw_wind_update(rw_client *client, uint32_t fields, const rw_wind_desc *desc) {
    return update(client, desc, (field_mask){.given = fields});
}

rw_status rw_wind_reset(rw_client *client, uint32_t fields) {
    return update(client, NULL, (field_mask){fields, fields});
}
