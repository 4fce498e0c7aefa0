// Files, folders and mappings, in an empty working folder.
#include "show.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define OPENS(call) SHOW((call) < 0 ? -1 : 0)

static long size_of(const char *path) {
    struct stat s;
    return stat(path, &s) ? -1 : s.st_size;
}

int main(void) {
    char text[64] = "";
    umask(022);
    SHOW(mkdir("d", 0777));
    SHOW(mkdir("d", 0777));
    int fd = open("d/a", O_RDWR | O_CREAT | O_EXCL, 0666);
    OPENS(open("d/a", O_RDWR | O_CREAT | O_EXCL, 0666));
    OPENS(open("d/a/b", O_RDONLY));
    OPENS(open("d/a/", O_RDONLY));
    OPENS(open("d/a", O_RDONLY | O_DIRECTORY));
    OPENS(open("d", O_WRONLY));
    OPENS(open("missing/a", O_WRONLY | O_CREAT, 0666));
    SHOW(writev(fd, (struct iovec[]){{"hello, ", 7}, {"", 0}, {"world", 5}}, 3));
    SHOW(pwrite(fd, "W", 1, 7));
    SHOW(pwritev(fd, (struct iovec[]){{"O", 1}, {"R", 1}}, 2, 8));
    SHOW(preadv(fd, (struct iovec[]){{text, 1}, {text + 1, 9}}, 2, 9));
    SHOW(lseek(dup(fd), -5, SEEK_END));
    SHOW(read(fd, text, sizeof text));
    SHOW(read(fd, text, sizeof text));
    puts(text);
    SHOW(lseek(fd, -1, SEEK_SET));
    SHOW(write(fd, (void *)8, 1));
    SHOW(read(99, text, 1));
    SHOW(write(open("d/a", O_RDONLY), "x", 1));
    SHOW(write(open("d/a", O_WRONLY | O_APPEND), "!", 1));
    SHOW(size_of("d/a"));

    char *private = mmap(NULL, 13, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    private[0] = 'p';
    char *shared = mmap(NULL, 13, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    shared[1] = 'E';
    SHOW(munmap(shared, 13));
    SHOW(pread(fd, text, sizeof text, 0));
    printf("%s %s\n", text, private);

    char *pages = mmap(NULL, 3 << 12, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(pages, 1, 3 << 12);
    SHOW(madvise(pages + 4096, 4096, MADV_DONTNEED));
    pages = mremap(pages, 3 << 12, 1 << 24, MREMAP_MAYMOVE);
    printf("pages %d %d %d %d\n", pages[0], pages[4096], pages[8192], pages[(1 << 24) - 1]);
    SHOW(munmap(pages + 1, 4096));

    SHOW(ftruncate(fd, 4));
    SHOW(link("d/a", "d/b"));
    SHOW(symlink("a", "d/c"));
    SHOW(readlink("d/c", text, sizeof text));
    OPENS(open("d/c", O_RDONLY | O_NOFOLLOW));
    SHOW(size_of("d/../d/c"));
    SHOW(rename("d/b", "d/z"));
    char absolute[4096];
    SHOW(mkdir("d/e", 0750));
    SHOW(symlink(realpath("d/e", absolute), "far"));
    SHOW(size_of("far/../z"));
    SHOW(symlink("loop", "loop"));
    SHOW(size_of("loop"));
    SHOW(fchmod(fd, 0640));
    struct stat file, folder;
    fstat(fd, &file), stat("far", &folder);
    printf("modes %o %o\n", file.st_mode, folder.st_mode);
    SHOW(rmdir("d/e/."));
    SHOW(rename("d/e/.", "moved"));
    OPENS(open("new/", O_WRONLY | O_CREAT, 0666));
    SHOW(rmdir("d"));
    SHOW(unlink("d"));
    SHOW(chdir("d"));
    struct dirent **names;
    for (int i = 0, n = scandir(".", &names, NULL, alphasort); i < n; i++) printf("entry %s\n", names[i]->d_name);
    SHOW(unlink("a"));
    SHOW(access("c", F_OK));
    SHOW(size_of("z"));
    SHOW(read(open("/dev/null", O_RDONLY), text, 8));
    SHOW(read(open("/dev/urandom", O_RDONLY), text, 8));

    struct rlimit few = {3, 64};
    SHOW(setrlimit(RLIMIT_NOFILE, &few));
    OPENS(open("z", O_RDONLY));
    return 0;
}
