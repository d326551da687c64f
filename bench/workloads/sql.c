/* sql FILE: runs the statements in a file, on a database in memory. */
#include <stdio.h>

struct sqlite3;
int sqlite3_open(const char *name, struct sqlite3 **database);
int sqlite3_exec(struct sqlite3 *database, const char *statements,
                 int (*each_row)(void *, int, char **, char **), void *argument, char **error);

int main(int count, char **words)
{
    static char statements[1 << 16];
    struct sqlite3 *database = NULL;
    FILE *file = count == 2 ? fopen(words[1], "r") : NULL;
    if (!file || fread(statements, 1, sizeof statements - 1, file) == 0 || fclose(file) != 0)
        return 2;
    return sqlite3_open(":memory:", &database) ||
           sqlite3_exec(database, statements, NULL, NULL, NULL);
}
