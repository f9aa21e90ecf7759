// Preloaded ahead of Mesa's Panfrost shim, so that a program can open a second device.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/types.h>

// The kernel's DRM_PANTHOR_USER_FLUSH_ID_MMIO_OFFSET.
static const off64_t FLUSH_ID_OFFSET = 1ll << 56;

// The shim gives every device the same page for this register, and PanVK unmaps it with the first one that closes.
void *mmap64(void *address, size_t length, int protection, int flags, int file, off64_t offset) {
    void *(*next)(void *, size_t, int, int, int, off64_t) = dlsym(RTLD_NEXT, "mmap64");
    if (offset == FLUSH_ID_OFFSET) {
        return next(0, length, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
    return next(address, length, protection, flags, file, offset);
}
