#include "server/cli/render_pose.h"

#include "server/cli/cli.h"
#include "server/cli/option_values.h"
#include "server/cli/wording.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool render_pose_parse_joint(char *text, joint_setting *setting) {
    char *equals = strrchr(text, '=');
    const char *unit =
        equals && equals != text ? cli_parse_real(equals + 1, &setting->value) : NULL;
    if (!unit || (*unit && strcmp(unit, "deg") != 0)) return false;
    if (*unit) setting->value *= M_PI / 180;
    *equals = '\0';
    setting->name = text;
    return true;
}

/* ---- Animations ---- */

/* A name comes before an index. `clip_count` if there is none. */
static size_t find_clip(const rw_prefab_info *info, const char *wanted) {
    for (size_t i = 0; i < info->clip_count; i++)
        if (!strcmp(info->clips[i].name, wanted)) return i;
    if (!*wanted || wanted[strspn(wanted, "0123456789")]) return info->clip_count;
    unsigned long long index = strtoull(wanted, NULL, 10);
    return MIN(index, info->clip_count);
}

static void report_unknown_clip(const char *path, const rw_prefab_info *info, const char *wanted) {
    cli_phrase list = {""}, item;
    for (size_t i = 0; i < info->clip_count; i++) {
        snprintf(item.text, sizeof item.text, "%zu \"%s\"", i, info->clips[i].name);
        cli_list_add(&list, item.text);
    }
    if (info->clip_count)
        cli_fail("%s has no animation \"%s\"; it has %s", path, wanted, list.text);
    else
        cli_fail("%s has no animations; leave out --animation and --time", path);
}

static bool play(const render_pose *pose, const char *path, rw_client *client,
                 const rw_prefab_info *info, rw_node copy) {
    size_t first = pose->animation ? find_clip(info, pose->animation) : 0, end = first + 1;
    if (first == info->clip_count && pose->animation && !strcmp(pose->animation, "all"))
        first = 0, end = info->clip_count;
    if (first == info->clip_count) {
        report_unknown_clip(path, info, pose->animation);
        return false;
    }
    for (size_t i = first; i < end; i++) {
        /* A clip's very end shows its last keys, where a loop would have started again. */
        rw_animation_desc desc = {
            .index = (uint32_t)i,
            .layer = (uint32_t)(i - first),
            .time = pose->time,
            .no_loop = pose->time >= 0 && (float)pose->time <= (float)info->clips[i].duration,
        };
        rw_animation_play(client, copy, &desc);
    }
    return true;
}

/* ---- Joints ---- */

static bool set_joint(const joint_setting *setting, const char *path, rw_client *client,
                      const rw_prefab_info *info, rw_node copy) {
    cli_phrase list = {""};
    for (uint32_t i = 0; i < info->joint_count; i++) {
        if (!strcmp(info->joints[i].name, setting->name)) {
            rw_joints_update(
                client,
                &(rw_joints_desc){.count = 1, .value = &setting->value, .node = copy, .index = &i});
            return true;
        }
        cli_list_add(&list, info->joints[i].name);
    }
    cli_fail("%s has no joint \"%s\" to set; it has %s", path, setting->name,
             info->joint_count ? list.text : "none");
    return false;
}

bool render_pose_apply(const render_pose *pose, const char *path, rw_client *client,
                       rw_prefab prefab, rw_node copy) {
    bool animated = pose->animation || pose->timed;
    if (!animated && !pose->joints.count) return true;
    rw_prefab_info info;
    if (rw_prefab_describe(client, prefab, &info)) {
        cli_fail("cannot pose %s: %s", path, rw_last_error(client)->message);
        return false;
    }
    array_each(setting, &pose->joints)
        if (!set_joint(setting, path, client, &info, copy)) return false;
    return !animated || play(pose, path, client, &info, copy);
}
