/* compress FILE: compresses it in memory with zstd, on two worker threads. */
#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

static char input[32 << 20], output[32 << 20];

static size_t checked(size_t result)
{
    if (ZSTD_isError(result))
        abort();
    return result;
}

int main(int count, char **words)
{
    FILE *file = count == 2 ? fopen(words[1], "rb") : NULL;
    if (!file)
        return 2;
    size_t size = fread(input, 1, sizeof input, file);
    fclose(file);

    ZSTD_CCtx *context = ZSTD_createCCtx();
    checked(ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, 7));
    checked(ZSTD_CCtx_setParameter(context, ZSTD_c_nbWorkers, 2));
    checked(ZSTD_CCtx_setParameter(context, ZSTD_c_jobSize, 1 << 20));
    printf("%zu\n", checked(ZSTD_compress2(context, output, sizeof output, input, size)));
    return 0;
}
