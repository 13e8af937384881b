// Prints one line for each process: node, rank, ranks, threads, visible GPUs and first argument.
// The argument `fail` makes its last rank exit with status 3.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

int main(int argc, char **argv) {
    int rank = 0, ranks = 1, threads = 0;
    const char *gpus = getenv("CUDA_VISIBLE_DEVICES"), *argument = argc > 1 ? argv[1] : "";
#ifdef WITH_MPI
    int one = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&one, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
#endif
#pragma omp parallel reduction(+ : threads)
    threads++;
    printf("probe|%s|%d|%d|%d|%s|%s\n", getenv("SLURMD_NODENAME"), rank, ranks, threads, gpus ? gpus : "", argument);
    return strcmp(argument, "fail") == 0 && rank == ranks - 1 ? 3 : 0;
}
