"""Playing matches on a Dask cluster, whose workers share no disk and no database with us."""
