"""From a network and findings to beliefs."""
