"""The compiled part of the pilot. Its entry points are in `beam` and `routes`."""
