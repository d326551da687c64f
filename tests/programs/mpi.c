/* Rank N calls leaf 100 * (N + 1) times. */
#include "scenario.h"

#include <mpi.h>

SCENARIO(ranks)
{
    int rank = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    call_leaf(100L * (rank + 1));
    MPI_Finalize();
}
