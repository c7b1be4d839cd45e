"""From what was built and what was published to redirects and losses. It writes nothing."""
