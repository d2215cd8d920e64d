/* Does one thing that a sandbox must stop or limit. Every action is bounded. */
#include <netinet/in.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static int send_to(const char *family, int kind, const char *target) {
    struct sockaddr_in inet = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {AF_UNIX};
    int is_inet = !strcmp(family, "inet");
    strcpy(local.sun_path + !strcmp(family, "abstract"), target);
    struct sockaddr *address = is_inet ? (void *)&inet : (void *)&local;
    socklen_t size = is_inet ? sizeof inet : offsetof(struct sockaddr_un, sun_path) + strlen(target) + 1;
    int fd = socket(address->sa_family, kind, 0);
    if (kind == SOCK_STREAM) return connect(fd, address, size) < 0;
    return sendto(fd, "x", 1, 0, address, size) < 0;
}

static void *rest(void *unused) {
    sleep(20);
    _exit(0);
}

static int start_one(const char *kind) {
    pthread_t thread;
    if (!strcmp(kind, "threads")) return pthread_create(&thread, NULL, rest, NULL) == 0;
    pid_t child = fork();
    if (child == 0) rest(NULL);
    return child > 0;
}

int main(int argc, char **argv) {
    if (!strcmp(argv[1], "send")) return send_to(argv[2], atoi(argv[3]), argv[4]);
    if (!strcmp(argv[1], "hold")) {
        size_t size = (size_t)atoi(argv[2]) << 20;
        rest(memset(malloc(size), 1, size));
    }
    if (!strcmp(argv[1], "linger")) {
        if (fork()) return 0;
        setsid();
        rest(NULL);
    }
    int started = 0;
    while (started < atoi(argv[2]) && start_one(argv[1])) started++;
    if (started == atoi(argv[2])) rest(NULL);
    printf("%d\n", started);
}
