/* Who may use a server. */
#pragma once

#include "protocol/address.h"

enum { ACCESS_LEAST_TOKEN = 16, ACCESS_HELLO_SECONDS = 5 };

#define ACCESS_RECIPE "make one with `(umask 077; openssl rand -hex 32 > token)`"

typedef struct {
    char text[33];
} access_token;

/* What it points at must outlive the server. A zeroed one lets in whoever can reach loopback. */
typedef struct {
    const char *token, *view_token; /* once either is set, a peer over TCP must bring one */
    bool guards_unix;               /* and so must one on a Unix socket */
    const char *certificate, *key;  /* paths of PEM files, for tls:// and the web port */
    uint32_t hello_seconds;         /* 0 for the default */

    /* For this process's own viewers. These tokens are accepted too, but asked of nobody. */
    const char *own_token, *own_view_token;
    wire_address *own_address; /* if not NULL, gets a private address that is listened on too */
} access_desc;

typedef enum { ACCESS_NONE, ACCESS_VIEW, ACCESS_FULL } access_level;

static inline bool access_needs_token(const access_desc *access) {
    return access->token || access->view_token;
}

/* What a token is good for, in a time that does not depend on the right ones. */
access_level access_of_token(const access_desc *access, wire_span given);

/* 128 random bits. False if the system gives none. */
bool access_make_token(access_token *made);
