/* Tiny recursive calls, in as many threads as the argument says: the hook is most of the work. */
#include <pthread.h>
#include <stdlib.h>

enum { MOST_THREADS = 8 };

long leaves(int depth)
{
    return depth < 2 ? 1 : leaves(depth - 1) + leaves(depth - 2);
}

void *grow(void *unused)
{
    return leaves(34) > 0 ? unused : NULL;
}

int main(int count, char **words)
{
    pthread_t threads[MOST_THREADS];
    long wanted = strtol(words[count - 1], NULL, 10);
    if (wanted > MOST_THREADS)
        return 1;
    for (long i = 1; i < wanted; i++)
        if (pthread_create(&threads[i], NULL, grow, NULL) != 0)
            return 1;
    grow(NULL);
    for (long i = 1; i < wanted; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
