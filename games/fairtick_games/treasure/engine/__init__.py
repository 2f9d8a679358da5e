"""The compiled rules of Deep Sea Treasure."""
