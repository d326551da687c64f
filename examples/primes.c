/* Four threads count the primes below four million. Under libmcount, gprof shows exactly as many
 * calls of is_prime as there are numbers. */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

enum { THREADS = 4, LIMIT = 4000000 };

struct share {
    pthread_t thread;
    unsigned first, primes;
};

static bool divides(unsigned divisor, unsigned number)
{
    return number % divisor == 0;
}

static bool has_odd_divisor(unsigned number)
{
    for (unsigned divisor = 3; divisor * divisor <= number; divisor += 2)
        if (number % divisor == 0)
            return true;
    return false;
}

static bool is_prime(unsigned number)
{
    return number == 2 || (number > 2 && !divides(2, number) && !has_odd_divisor(number));
}

static void *count_primes(void *argument)
{
    struct share *share = argument;
    for (unsigned number = share->first; number < share->first + LIMIT / THREADS; number++)
        share->primes += is_prime(number);
    return NULL;
}

int main(void)
{
    struct share shares[THREADS];
    for (unsigned i = 0; i < THREADS; i++) {
        shares[i] = (struct share){.first = i * (LIMIT / THREADS)};
        if (pthread_create(&shares[i].thread, NULL, count_primes, &shares[i]) != 0)
            return 1;
    }
    unsigned primes = 0;
    for (unsigned i = 0; i < THREADS; i++) {
        pthread_join(shares[i].thread, NULL);
        primes += shares[i].primes;
    }
    printf("%u primes among %u numbers\n", primes, LIMIT);
    return 0;
}
