#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

static struct flock on_byte(short type, int64_t byte)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

bool lock_take(int fd, int64_t byte)
{
    struct flock lock = on_byte(F_WRLCK, byte);
    while (fcntl(fd, F_OFD_SETLKW, &lock) != 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

void lock_release(int fd, int64_t byte)
{
    struct flock lock = on_byte(F_UNLCK, byte);
    fcntl(fd, F_OFD_SETLK, &lock);
}

bool lock_is_held_elsewhere(int fd, int64_t byte)
{
    struct flock lock = on_byte(F_WRLCK, byte);
    return fcntl(fd, F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}
