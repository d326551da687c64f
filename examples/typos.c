/* typos DICTIONARY TEXT: a spelling checker with four threads. For each word of TEXT that is not in
 * DICTIONARY, it guesses which one was meant. It prints the words that were misspelt most often.
 *
 * It is right, but slow: it has two mistakes, which docs/tutorial.md finds and mends. That page
 * shows this file's line numbers and call counts. */
#include <ctype.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, SHOWN = 3, MAX_WORDS = 200000, MAX_LETTERS = 31 };

struct list {
    int count;
    char words[MAX_WORDS][MAX_LETTERS + 1];
};

/* One thread's part of the work. */
struct share {
    pthread_t thread;
    int first, count;
    const char *typos[MAX_WORDS / THREADS];
    int guesses[MAX_WORDS / THREADS];
};

static struct list dictionary, text;

static pthread_mutex_t tally_lock = PTHREAD_MUTEX_INITIALIZER;
static int tally[MAX_WORDS]; /* how often each word of the dictionary was misspelt */

/* How many letters must be added, dropped or changed to turn one word into the other. */
static int distance(const char *from, const char *to)
{
    int length = (int)strlen(to), row[MAX_LETTERS + 1] = {0};
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (; *from; from++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int changed = diagonal + (*from != to[j - 1]);
            int added_or_dropped = 1 + (row[j - 1] < row[j] ? row[j - 1] : row[j]);
            diagonal = row[j];
            row[j] = changed < added_or_dropped ? changed : added_or_dropped;
        }
    }
    return row[length];
}

static bool is_known(const char *word)
{
    for (int i = 0; i < dictionary.count; i++)
        if (distance(word, dictionary.words[i]) == 0)
            return true;
    return false;
}

static int nearest(const char *word)
{
    int best = 0, least = INT_MAX;
    for (int i = 0; i < dictionary.count; i++) {
        int edits = distance(word, dictionary.words[i]);
        if (edits < least) {
            least = edits;
            best = i;
        }
    }
    return best;
}

static void make_guesses(struct share *share)
{
    for (int i = 0; i < share->count; i++)
        share->guesses[i] = nearest(share->typos[i]);
}

static void add_to_tally(struct share *share)
{
    pthread_mutex_lock(&tally_lock);
    make_guesses(share);
    for (int i = 0; i < share->count; i++)
        tally[share->guesses[i]]++;
    pthread_mutex_unlock(&tally_lock);
}

static void *check_share(void *argument)
{
    struct share *share = argument;
    for (int i = share->first; i < text.count; i += THREADS)
        if (!is_known(text.words[i]))
            share->typos[share->count++] = text.words[i];
    add_to_tally(share);
    return NULL;
}

/* A word is a run of letters. It is kept in lower case, and cut at MAX_LETTERS. */
static void read_words(const char *path, struct list *list)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        exit(2);
    }
    for (int next = 0, length = 0; next != EOF;) {
        next = getc(file);
        if (!isalpha(next)) {
            list->count += length > 0;
            length = 0;
        } else if (list->count == MAX_WORDS) {
            fprintf(stderr, "%s: more than %d words\n", path, MAX_WORDS);
            exit(2);
        } else if (length < MAX_LETTERS) {
            list->words[list->count][length++] = (char)tolower(next);
        }
    }
    fclose(file);
}

static void print_tally(void)
{
    for (int place = 0; place < SHOWN; place++) {
        int most = 0;
        for (int i = 0; i < dictionary.count; i++)
            if (tally[i] > tally[most])
                most = i;
        if (tally[most] > 0)
            printf("%5d %s\n", tally[most], dictionary.words[most]);
        tally[most] = 0;
    }
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("usage: typos DICTIONARY TEXT\n", stderr);
        return 2;
    }
    read_words(arguments[1], &dictionary);
    read_words(arguments[2], &text);

    static struct share shares[THREADS];
    for (int i = 0; i < THREADS; i++) {
        shares[i].first = i;
        if (pthread_create(&shares[i].thread, NULL, check_share, &shares[i]) != 0)
            return 1;
    }
    int typos = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(shares[i].thread, NULL);
        typos += shares[i].count;
    }
    printf("%d typos in %d words\n", typos, text.count);
    print_tally();
    return 0;
}
