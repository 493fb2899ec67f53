"""The command line. Data goes to standard output; progress and logs to standard error."""
