"""What every compiled game and search stands on: records, kernels and the model contract."""
