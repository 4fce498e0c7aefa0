// What a file is besides its bytes, copies between files, and files in memory, in an empty working folder.
#include "show.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static char text[64];

static struct stat about(const char *path) {
    struct stat s = {0};
    lstat(path, &s);
    return s;
}

static int create(const char *path, const char *contents) {
    int fd = open(path, O_RDWR | O_CREAT | O_TRUNC, 0644);
    return write(fd, contents, strlen(contents)) < 0 ? -1 : fd;
}

static void names(void) {
    int fd = create("a", "hello");
    ino_t first = about("a").st_ino;
    SHOW(link("a", "b"));
    SHOW(about("b").st_ino == first);
    SHOW(about("a").st_nlink);
    SHOW(rename("a", "c"));
    SHOW(fchmod(fd, 0600));
    SHOW(about("b").st_mode);
    SHOW(about("c").st_ino == first);
    create("a", "");
    SHOW(about("a").st_ino == first);
    SHOW(rename("a", "b"));
    SHOW(about("c").st_nlink);
    SHOW(chown("c", getuid(), -1));

    mkdir("d", 0700), mkdir("e", 0700);
    int folder = open("d", O_RDONLY);
    SHOW(rename("c", "e"));
    SHOW(rename("e", "c"));
    SHOW(rename("d", "d/inside"));
    SHOW(rename("d", "e"));
    SHOW(symlinkat("target", folder, "link"));
    SHOW(about("e/link").st_size);
    SHOW(faccessat(AT_FDCWD, "e/link", F_OK, AT_SYMLINK_NOFOLLOW));
    SHOW(rename("c", "new/"));
    SHOW(link("c", "new/"));
    SHOW(unlink("c/"));
    SHOW(mkdir("new/", 0700));
    SHOW(symlink("new", "alias"));
    SHOW(rmdir("alias/"));
    SHOW(read(open("c", O_PATH), text, 1));

    SHOW(flock(fd, LOCK_SH));
    SHOW(flock(open("c", O_RDONLY), LOCK_EX | LOCK_NB));
    SHOW(flock(open("c", O_RDONLY), LOCK_SH | LOCK_NB));
    struct statvfs room;
    SHOW(statvfs(".", &room) == 0 && room.f_bavail > 0);
}

static void times(void) {
    mkdir("dated", 0700);
    int fd = create("dated/file", "");
    SHOW(futimens(fd, (struct timespec[]){{5, 0}, {7, 9}}));
    SHOW(utimensat(AT_FDCWD, "dated/file", (struct timespec[]){{6, 0}, {0, UTIME_OMIT}}, 0));
    SHOW(utimensat(AT_FDCWD, "dated", (struct timespec[]){{1, 0}, {1, 0}}, 0));
    SHOW(about("dated/file").st_atime);
    SHOW(about("dated/file").st_mtime);
    SHOW(write(fd, "x", 1));
    SHOW(about("dated/file").st_mtime > 7);
    SHOW(about("dated").st_mtime);
    SHOW(unlink("dated/file"));
    SHOW(about("dated").st_mtime > 1);
}

static void copies(void) {
    int from = create("from", "0123456789"), to = create("to", ""), ends[2], unread;
    off_t at = 2;
    SHOW(sendfile(to, from, &at, 3));
    SHOW(copy_file_range(from, &at, to, NULL, 100, 0));
    SHOW(at);
    SHOW(pread(to, text, sizeof text, 0));
    puts(text);
    SHOW(pipe(ends));
    SHOW(lseek(from, 4, SEEK_SET));
    SHOW(sendfile(ends[1], from, NULL, 100));
    SHOW(ioctl(ends[0], FIONREAD, &unread) ?: unread);
    SHOW(lseek(from, 0, SEEK_HOLE));
    SHOW(posix_fallocate(to, 100, 100) ?: about("to").st_size);
}

static void mappings(int fd) {
    SHOW(ftruncate(fd, 8192));
    SHOW(pwrite(fd, "far", 3, 4096));
    char *shared = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    strcpy(shared, "stored");
    SHOW(pwrite(fd, "OR", 2, 2));
    SHOW(pread(fd, text, 7, 0));
    printf("%s %s %s\n", text, shared, (char *)mmap(NULL, 4096, PROT_READ, MAP_PRIVATE, fd, 0));
    shared = mremap(shared, 4096, 8192, MREMAP_MAYMOVE);
    printf("%s %s\n", shared, shared + 4096);
    SHOW(ftruncate(fd, 4) || ftruncate(fd, 8192));
    printf("%s %s\n", shared, shared + 4096);
    shared[4097] = '!';
    SHOW(munmap(shared, 8192));
    SHOW(pread(fd, text, 1, 4097) ? text[0] : -1);
}

int main(void) {
    umask(022);
    names();
    times();
    copies();
    mappings(create("mapped", ""));
    mappings(memfd_create("memory", 0));
    mappings(fileno(tmpfile()));
}
