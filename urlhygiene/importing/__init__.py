"""`import`: takes old URLs from elsewhere into the history. Running it twice changes nothing."""
