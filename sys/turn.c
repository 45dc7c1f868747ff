/*
 * The turn is a listening socket with an abstract name. Unlike a lock file it needs no folder that
 * all users can write to, and it names its holder.
 */
#include "sys/turn.h"

#include "sys/interrupt.h"
#include "sys/process_table.h"

#include <errno.h>
#include <poll.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define NAME "\0abbench-measuring"
enum { POLL_MS = 100 };

static const struct sockaddr_un address = {AF_UNIX, NAME};
static const socklen_t address_size = offsetof(struct sockaddr_un, sun_path) + sizeof NAME - 1;

/* Returns false if the holder started this process, and so is waiting for it. */
static bool outwait_holder(int socket_fd, void (*on_wait)(pid_t holder))
{
    struct ucred holder = {0};
    socklen_t size = sizeof holder;
    if (connect(socket_fd, (const struct sockaddr *)&address, address_size) != 0) {
        poll(NULL, 0, POLL_MS);
        return true;
    }
    getsockopt(socket_fd, SOL_SOCKET, SO_PEERCRED, &holder, &size);
    if (process_is_in_family_of(getpid(), holder.pid)) {
        return false;
    }
    on_wait(holder.pid);
    /* The holder accepts nobody, so the connection is reset when it ends. */
    while (!interrupt_requested() &&
           poll(&(struct pollfd){socket_fd, POLLIN, 0}, 1, POLL_MS) <= 0) {
    }
    return true;
}

void turn_take(void (*on_wait)(pid_t holder))
{
    for (bool waiting = !getenv(TURN_VARIABLE); waiting && !interrupt_requested();) {
        int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
        if (fd < 0) {
            return;
        }
        if (bind(fd, (const struct sockaddr *)&address, address_size) == 0) {
            listen(fd, SOMAXCONN);
            return;
        }
        waiting = errno == EADDRINUSE && outwait_holder(fd, on_wait);
        close(fd);
    }
}
