/* For sanitized builds only. Mesa holds a few blocks in its globals, and they look leaked once the
 * driver is unloaded. While it stays loaded, LeakSanitizer needs no suppressions. */
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(__attribute__((unused)) void *handle) {
    return 0;
}
