// The small world "w" as a git repository, with the merge driver turned on.
#ifndef TEST_REPOSITORY_H
#define TEST_REPOSITORY_H

#include "app/support/worlds.h"

#define GIT "git -C w -c user.name=a -c user.email=a@example.com "

// It must succeed.
void git(const char *arguments);
void git_commit(void);
// Commits the world on "main", and goes to a new branch, "other".
void git_start(void);
// Commits first.
void git_go_to(const char *branch);
bool git_merges(const char *branch);
void assert_file_has(const char *file, const char *part);

#endif
