#include "server/platform.h"

#include "base/loopback.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <malloc.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

const int PLATFORM_STOP_SIGNAL = SIGTERM;

/* The next file or socket would take a closed stream's number, and get what is printed. Its
 * stand-in cannot be written to, so printing still fails. */
static void occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
}

void platform_prepare_process(void) {
    occupy_closed_streams();
    signal(SIGPIPE, SIG_IGN); /* libuv lets it through when a client vanishes */
}

void platform_keep_freed_memory(void) {
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
}

void platform_trim_memory(void) {
    malloc_trim(0);
}

void platform_await_bytes(const uv_handle_t *socket, int bytes) {
    int descriptor;
    if (!uv_fileno(socket, &descriptor))
        setsockopt(descriptor, SOL_SOCKET, SO_RCVLOWAT, &bytes, sizeof bytes);
}

void platform_send_unpaced(const uv_tcp_t *socket) {
    int descriptor;
    if (!uv_fileno((const uv_handle_t *)socket, &descriptor)) loopback_send_unpaced(descriptor);
}

socket_state platform_socket_state(const uv_handle_t *socket) {
    struct pollfd query = {.events = POLLIN | POLLRDHUP};
    if (uv_fileno(socket, &query.fd) || poll(&query, 1, 0) < 1) return SOCKET_QUIET;
    if (query.revents & ~query.events) return SOCKET_BROKEN;
    return query.revents & POLLRDHUP ? SOCKET_HUNG_UP : SOCKET_READABLE;
}

/* A server that was killed leaves its socket behind. Anything else at the path is left alone. */
static void remove_dead_socket(const wire_address *address) {
    struct stat file;
    if (lstat(address->path, &file) || !S_ISSOCK(file.st_mode)) return;
    struct sockaddr_un target = {.sun_family = AF_UNIX};
    memcpy(target.sun_path, address->path, sizeof target.sun_path);
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (probe < 0) return;
    if (connect(probe, (struct sockaddr *)&target, sizeof target) && errno == ECONNREFUSED)
        unlink(address->path);
    close(probe);
}

int platform_bind_unix(uv_pipe_t *socket, const wire_address *address) {
    remove_dead_socket(address);
    int status = uv_pipe_bind(socket, address->path);
    /* Nobody can connect before `listen`, so there is no moment at which others may. */
    if (!status && chmod(address->path, S_IRUSR | S_IWUSR)) status = uv_translate_sys_error(errno);
    return status;
}

unix_peer platform_unix_peer(const uv_handle_t *socket) {
    uv_os_fd_t plain;
    struct ucred peer;
    if (uv_fileno(socket, &plain) ||
        getsockopt(plain, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}))
        return (unix_peer){false, -1, -1};
    return (unix_peer){peer.uid == geteuid(), peer.uid, peer.pid};
}

bool platform_anybody_may_read(const char *path) {
    struct stat file;
    return !stat(path, &file) && S_ISREG(file.st_mode) && file.st_mode & S_IROTH;
}

uint64_t platform_open_descriptors(void) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) return 0;
    uint64_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) count += *entry->d_name != '.';
    closedir(folder);
    return count - 1; /* the folder's own */
}

uint64_t platform_descriptor_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) ? 0 : limit.rlim_cur;
}

uint64_t platform_allow_descriptors(uint64_t wanted) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit)) return wanted;
    struct rlimit raised = {MAX(limit.rlim_cur, MIN(wanted, limit.rlim_max)), limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) ? limit.rlim_cur : raised.rlim_cur;
}

bool platform_private_address_create(wire_address *address, wire_error *error) {
    /* Not under $TMPDIR, which may be too long for the path of a socket. */
    char folder[] = "/tmp/renderwire-XXXXXX";
    if (!mkdtemp(folder))
        return wire_fail(error, WIRE_LIMIT, "cannot make a folder in /tmp: %s", strerror(errno));
    *address = (wire_address){.transport = WIRE_UNIX};
    snprintf(address->path, sizeof address->path, "%s/socket", folder);
    return true;
}

void platform_private_address_destroy(wire_address *address) {
    if (*address->path) rmdir(dirname(address->path));
}

/* Making a file larger than its limit would kill the process. */
static bool may_make_file(size_t size) {
    struct rlimit limit;
    return !getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur >= size;
}

uint8_t *platform_shared_create(size_t size, int *descriptor) {
    *descriptor = memfd_create("renderwire", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (*descriptor < 0) return NULL;
    void *memory = MAP_FAILED;
    if (may_make_file(size) && !ftruncate(*descriptor, (off_t)size) &&
        !fcntl(*descriptor, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL))
        memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, *descriptor, 0);
    if (memory != MAP_FAILED) return memory;
    close(*descriptor);
    return NULL;
}

void platform_shared_destroy(uint8_t *memory, size_t size) {
    munmap(memory, size);
}

void platform_shared_discard(uint8_t *pages, size_t size) {
    madvise(pages, size, MADV_REMOVE);
}

bool platform_send_descriptor(uv_stream_t *socket, int descriptor, uint8_t byte) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&byte, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    *rights = (struct cmsghdr){CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
    uv_os_fd_t plain;
    return !uv_fileno((uv_handle_t *)socket, &plain) && sendmsg(plain, &message, MSG_NOSIGNAL) == 1;
}
