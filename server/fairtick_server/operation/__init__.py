"""What those who run a server need of it: health, metrics and logs."""
