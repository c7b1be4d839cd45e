"""From the history and the settings to redirects of one hop each."""
