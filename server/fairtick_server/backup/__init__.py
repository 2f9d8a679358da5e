"""Backing up an installation, and restoring it on either database."""
