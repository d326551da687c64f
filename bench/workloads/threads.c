/* threads COUNT: starts that many threads, eight alive at a time. With 0 it is an empty program. */
#include <pthread.h>
#include <stdlib.h>

enum { ALIVE = 8 };

void *finish(void *unused)
{
    return unused;
}

int main(int count, char **words)
{
    pthread_t threads[ALIVE];
    for (long left = strtol(words[count - 1], NULL, 10); left > 0; left -= ALIVE) {
        for (int i = 0; i < ALIVE; i++)
            if (pthread_create(&threads[i], NULL, finish, NULL) != 0)
                return 1;
        for (int i = 0; i < ALIVE; i++)
            pthread_join(threads[i], NULL);
    }
    return 0;
}
