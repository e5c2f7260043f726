/* The options of `serve` that say who may use it. */
#include "protocol/secret.h"
#include "server/cli/cli.h"
#include "server/cli/option_values.h"
#include "server/cli/serve_options.h"
#include "server/net/tls.h"
#include "server/platform.h"

#include <string.h>

static const char HELP[] =
    "\n"
    "Access. No option takes a token itself, since `ps` would show it to every user:\n"
    "  --token-file FILE       the token that clients over TCP must bring; any address off\n"
    "                          loopback needs one. Default: $RENDERWIRE_TOKEN, else the file\n"
    "                          at $RENDERWIRE_TOKEN_FILE\n"
    "  --view-token-file FILE  one with which they may only look. Default:\n"
    "                          $RENDERWIRE_VIEW_TOKEN, else $RENDERWIRE_VIEW_TOKEN_FILE\n"
    "  --tls-cert FILE         a PEM certificate and its chain, for tls://; --web is then HTTPS\n"
    "  --tls-key FILE          its private key, unless that is in the same file\n"
    "  --hello-seconds N       how long a new connection has to say hello. Default: 5\n";

/* The server points at these for as long as it runs. */
static wire_secret full, view;
static access_token own, own_view;
static wire_address own_address;

static int take(serve_plan *plan, int option, const char *value) {
    access_desc *access = &plan->server.access;
    switch (option) {
    case 't': full.path = value; break;
    case 'v': view.path = value; break;
    case 'c': access->certificate = value; break;
    case 'k': access->key = value; break;
    default: {
        const char *rest = cli_parse_count(value, &access->hello_seconds);
        if (rest && !*rest) break;
        return cli_misuse("serve", "--hello-seconds is \"%s\", but must be a whole number above 0",
                          value);
    }
    }
    return CLI_KEEP_GOING;
}

static void warn_if_exposed(const char *path) {
    if (path && platform_anybody_may_read(path))
        cli_warn("every user can read the secret in %s; run chmod 600 on it", path);
}

/* `text` stays NULL if there is none. */
static bool find_token(wire_secret *token, const char *variable, const char **text,
                       wire_error *error) {
    if (!wire_secret_find(token->path, variable, token, error)) return false;
    if (!*token->text) return true;
    if (strlen(token->text) < ACCESS_LEAST_TOKEN)
        return wire_fail(
            error, WIRE_BAD_ARGUMENT,
            "the token in %s%s is too short: it needs %d letters or more; " ACCESS_RECIPE,
            token->path ? "" : "$", token->path ? token->path : variable, ACCESS_LEAST_TOKEN);
    warn_if_exposed(token->path);
    *text = token->text;
    return true;
}

static bool find_tokens(access_desc *access, wire_error *error) {
    if (!find_token(&full, "RENDERWIRE_TOKEN", &access->token, error) ||
        !find_token(&view, "RENDERWIRE_VIEW_TOKEN", &access->view_token, error))
        return false;
    return !access->token || strcmp(full.text, view.text) != 0 ||
           wire_fail(error, WIRE_BAD_ARGUMENT, "the view-only token must differ from the token");
}

/* The web port would load it too, but could not say what is wrong. */
static bool check_certificate(access_desc *access, wire_error *error) {
    if (!access->certificate) return true;
    if (!access->key) access->key = access->certificate;
    tls_context *trial = tls_context_create(access, error);
    bool usable = trial;
    tls_context_destroy(trial);
    if (usable) warn_if_exposed(access->key);
    return usable;
}

/* The certificate need not be for any name that this machine can reach itself by. */
static bool provide_for_viewers(server_desc *desc, wire_error *error) {
    if (!access_make_token(&own) || !access_make_token(&own_view))
        return wire_fail(error, WIRE_LIMIT, "the system gave no random numbers for a token");
    desc->access.own_token = own.text;
    desc->access.own_view_token = own_view.text;
    for (size_t i = 0; i < desc->address_count; i++)
        if (desc->addresses[i].transport != WIRE_TLS) return true;
    desc->access.own_address = &own_address;
    return true;
}

static int finish(serve_plan *plan) {
    access_desc *access = &plan->server.access;
    if (access->key && !access->certificate)
        return cli_misuse("serve", "--tls-key needs --tls-cert");
    bool watched = plan->fronts.window || plan->fronts.web;
    wire_error error;
    if (find_tokens(access, &error) && check_certificate(access, &error) &&
        (!watched || provide_for_viewers(&plan->server, &error)))
        return CLI_KEEP_GOING;
    return cli_fail("%s", error.message);
}

static const struct option OPTIONS[] = {{"token-file", required_argument, NULL, 't'},
                                        {"view-token-file", required_argument, NULL, 'v'},
                                        {"tls-cert", required_argument, NULL, 'c'},
                                        {"tls-key", required_argument, NULL, 'k'},
                                        {"hello-seconds", required_argument, NULL, 's'},
                                        {0}};

const serve_topic SERVE_ACCESS = {HELP, OPTIONS, take, finish};
