"""tezgah for omp."""
