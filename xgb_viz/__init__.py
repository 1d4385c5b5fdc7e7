"""From a trace to pictures, sentences and files."""
