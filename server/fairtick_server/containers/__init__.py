"""Running strangers' code: the container engine, images, and the sandbox of a match."""
