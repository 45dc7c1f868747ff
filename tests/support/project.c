#include "tests/support/project.h"

#include <unistd.h>

void project_commit(const char *commands)
{
    assert_exits(0, "set -e; %s; git add -A; git commit -q --allow-empty -m change", commands);
}

void project_start(const char *suite)
{
    write_file(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n"
                             "[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n");
    write_file("project/abbench.yml", suite);
    ck_assert_int_eq(chdir("project"), 0);
    project_commit("git init -q; echo 100 > cost");
    assert_exits(0, "git checkout -qb feature");
}

const char *no_sandbox(void)
{
    bool works = sh_succeeds("bwrap --ro-bind / / --unshare-pid --unshare-net --proc /proc true");
    return works ? NULL : "bubblewrap does not work here";
}
